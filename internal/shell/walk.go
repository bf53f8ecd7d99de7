package shell

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker flattens a syntax tree. Its methods return the commands that
// succeeded if the node they were given did.
type walker struct {
	state
	commands  []Command
	source    string
	variables map[string]string
	functions map[string]function
	last      []int // what $? speaks for
	depth     int
	steps     int
	parsed    int // bytes, nested scripts included
	err       error
}

// state is what a subshell cannot change in its parent.
type state struct {
	dir, previousDir  string
	pipefail, errexit bool
}

type function struct {
	body   *syntax.Stmt
	source string
}

// place is what a command inherits from the constructs around it.
type place struct {
	join                 Join
	background, captured bool
	needs, unless        []int
	wrappers             []Call
	redirects            []Redirect
	input                string
}

// shallowReader fails once its caller's stack is deep. The parser recurses
// without a limit of its own, and a stack overflow cannot be recovered from.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if runtime.Callers(4*maxDepth, frame[:]) > 0 {
		return 0, ErrTooDeep
	}
	return r.Reader.Read(p)
}

func (w *walker) script(source string, at place) []int {
	if w.parsed += len(source); len(source) > MaxScript || w.parsed > 4*MaxScript {
		w.err = ErrTooLarge
		return nil
	}
	var reader io.Reader = strings.NewReader(source)
	if len(source) > 2*maxDepth { // a shorter script cannot nest far enough to matter
		reader = shallowReader{reader}
	}
	file, err := syntax.NewParser().Parse(reader, "")
	if err != nil {
		w.err = fmt.Errorf("parsing the script: %w", err)
		return nil
	}
	outer := w.source
	w.source = source
	defer func() { w.source = outer }()
	return w.list(file.Stmts, at)
}

func (w *walker) list(stmts []*syntax.Stmt, at place) []int {
	var fatal, last []int
	for i, stmt := range stmts {
		last = w.stmt(stmt, at)
		at.join = Then
		// set -e does not stop at a failure in the middle of an && chain.
		chain, ok := stmt.Cmd.(*syntax.BinaryCmd)
		exempt := ok && chain.Op == syntax.AndStmt
		if i < len(stmts)-1 && (w.errexit && !exempt || ok && exitsOnFailure(chain)) {
			fatal = append(fatal, last...)
			at.needs = slices.Concat(at.needs, last)
		}
	}
	return append(fatal, last...)
}

// exitsOnFailure recognises `command || exit 1`.
func exitsOnFailure(chain *syntax.BinaryCmd) bool {
	stmt := chain.Y
	if block, ok := stmt.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		stmt = block.Stmts[len(block.Stmts)-1]
	}
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && chain.Op == syntax.OrStmt && len(call.Args) > 0 && call.Args[0].Lit() == "exit" &&
		(len(call.Args) == 1 || call.Args[1].Lit() != "0")
}

func (w *walker) stmt(stmt *syntax.Stmt, at place) []int {
	w.depth++
	defer func() { w.depth-- }()
	if w.steps++; w.depth > maxDepth {
		w.err = ErrTooDeep
	} else if len(w.commands) > maxCommands || w.steps > 4*maxCommands {
		w.err = ErrTooLarge
	}
	if w.err != nil {
		return nil
	}
	at.background = at.background || stmt.Background
	for _, redirect := range stmt.Redirs {
		w.redirect(redirect, &at)
	}
	decisive := w.command(stmt.Cmd, at)
	if stmt.Negated || stmt.Background {
		decisive = nil
	}
	w.last = decisive
	return decisive
}

func (w *walker) command(node syntax.Command, at place) []int {
	switch node := node.(type) {
	case nil:
		return w.add(Command{}, at)
	case *syntax.CallExpr:
		return w.call(node, at)
	case *syntax.BinaryCmd:
		return w.binary(node, at)
	case *syntax.Block:
		return w.list(node.Stmts, at)
	case *syntax.Subshell:
		defer w.restore(w.state)
		return w.list(node.Stmts, at)
	case *syntax.TimeClause:
		if node.Stmt != nil {
			return w.stmt(node.Stmt, at)
		}
	case *syntax.IfClause:
		w.branches(node, at)
	case *syntax.WhileClause:
		w.list(node.Cond, at)
		w.list(node.Do, at)
	case *syntax.ForClause:
		if loop, ok := node.Loop.(*syntax.WordIter); ok {
			delete(w.variables, loop.Name.Value)
		}
		w.substitutions(node.Loop, at)
		return w.list(node.Do, at)
	case *syntax.CaseClause:
		w.substitutions(node.Word, at)
		for _, item := range node.Items {
			w.list(item.Stmts, at)
		}
	case *syntax.FuncDecl:
		if w.functions == nil {
			w.functions = map[string]function{}
		}
		if node.Name != nil {
			w.functions[node.Name.Value] = function{node.Body, w.source}
		}
	case *syntax.DeclClause:
		w.substitutions(node, at)
		w.assign(node.Args)
	default:
		w.substitutions(node, at)
	}
	return nil
}

func (w *walker) restore(saved state) { w.state = saved }

func (w *walker) binary(node *syntax.BinaryCmd, at place) []int {
	first := len(w.commands)
	left := w.stmt(node.X, at)
	switch node.Op {
	case syntax.AndStmt:
		at.join, at.needs = And, slices.Concat(at.needs, left)
		return slices.Concat(left, w.stmt(node.Y, at))
	case syntax.OrStmt:
		at.join, at.unless = Or, left
		w.stmt(node.Y, at)
		if exitsOnFailure(node) {
			return left
		}
		return nil
	}
	middle := len(w.commands)
	at.join = Pipe
	right := w.stmt(node.Y, at)
	for i := first; i < middle && w.err == nil; i++ {
		for filter := middle; filter < len(w.commands); filter++ {
			if w.commands[filter].Join == Pipe {
				w.commands[i].Filters = append(w.commands[i].Filters, filter)
			}
		}
	}
	if w.pipefail {
		return slices.Concat(left, right)
	}
	return right
}

func (w *walker) branches(node *syntax.IfClause, at place) {
	for ; node != nil; node = node.Else {
		condition := w.list(node.Cond, at)
		then := at
		then.needs = slices.Concat(at.needs, condition)
		w.list(node.Then, then)
		at.unless = condition
	}
}

// substitutions walks the commands of every $(…) and <(…) under node.
func (w *walker) substitutions(node syntax.Node, at place) (decisive []int) {
	inner := place{captured: true, background: at.background, needs: at.needs, unless: at.unless}
	depth := 0
	syntax.Walk(node, func(node syntax.Node) bool {
		var stmts []*syntax.Stmt
		switch node := node.(type) {
		case nil:
			depth--
			return true
		case *syntax.CmdSubst:
			stmts = node.Stmts
		case *syntax.ProcSubst:
			stmts = node.Stmts
		default:
			if depth > maxDepth {
				w.err = ErrTooDeep
				return false
			}
			depth++
			return true
		}
		defer w.restore(w.state)
		decisive = w.list(stmts, inner)
		return false
	})
	return decisive
}

func (w *walker) redirect(node *syntax.Redirect, at *place) {
	w.substitutions(node, *at)
	switch node.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		at.input = w.heredoc(node.Hdoc)
	case syntax.WordHdoc:
		at.input = w.word(node.Word)
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
		at.redirects = append(slices.Clip(at.redirects), Redirect{
			Target: w.word(node.Word),
			Stdout: node.N == nil || node.N.Value == "1",
			Append: node.Op == syntax.AppOut || node.Op == syntax.AppAll,
		})
	}
}

func (w *walker) add(command Command, at place) []int {
	if command.Dir == "" {
		command.Dir = w.dir
	}
	command.Wrappers, command.Redirects, command.Input = at.wrappers, at.redirects, at.input
	command.Join, command.Background, command.Captured = at.join, at.background, at.captured
	command.Needs, command.Unless, command.Status = at.needs, at.unless, w.last
	w.commands = append(w.commands, command)
	return []int{len(w.commands) - 1}
}
