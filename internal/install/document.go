package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wireback/internal/installed"
)

const emptySettings = "{}\n"

// validate refuses a text that the client would ignore, or in which our entries have no clear place.
func validate(doc string) error {
	body := strings.TrimPrefix(doc, byteOrderMark)
	if strings.Contains(body, "\x00") {
		return errors.New("it is not UTF-8 text (UTF-16, perhaps); save it as UTF-8")
	}
	err := json.Unmarshal([]byte(body), new(json.RawMessage))
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(body[:max(0, bad.Offset-1)], "\n")
		return fmt.Errorf("line %d is not valid JSON, which allows no comments or trailing commas: %w", line, err)
	}
	root := rootOf(doc)
	if !root.IsObject() {
		return errors.New("it must hold a JSON object")
	}
	hooks := root.member("hooks")
	if hooks.Exists() && !hooks.IsObject() {
		return errors.New(`"hooks" must be an object`)
	}
	for _, hook := range installed.Hooks() {
		if event := hooks.member(hook.Event); event.Exists() && !event.IsArray() {
			return fmt.Errorf(`"hooks.%s" must be a list`, hook.Event)
		}
		if repeats(hooks, hook.Event) {
			return fmt.Errorf(`"hooks.%s" is there twice, and Claude Code reads only the last; merge them`, hook.Event)
		}
	}
	if repeats(root, "hooks") {
		return errors.New(`"hooks" is there twice, and Claude Code reads only the last; merge them`)
	}
	return nil
}

func repeats(object node, key string) bool {
	return len(slices.DeleteFunc(object.children(), func(n node) bool { return n.key != key })) > 1
}

// parse returns a settings file as a valid text. An empty file is an empty object.
func parse(content []byte) (string, error) {
	doc := string(content)
	if strings.Trim(doc, byteOrderMark+jsonSpace) == "" {
		return emptySettings, nil
	}
	return doc, validate(doc)
}

// add appends every hook, with its programs in the folder bin.
func add(doc, bin string) (string, error) {
	style := layoutOf(doc)
	for _, hook := range installed.Hooks() {
		spelled, err := spell(hook, bin)
		if err != nil {
			return "", err
		}
		ours := group{Matcher: hook.Matcher, Hooks: []handler{spelled}}
		root := rootOf(doc)
		hooks := root.member("hooks")
		switch event := hooks.member(hook.Event); {
		case event.Exists():
			doc, err = style.appendTo(doc, event, "", ours)
		case hooks.Exists():
			doc, err = style.appendTo(doc, hooks, hook.Event, []group{ours})
		default:
			doc, err = style.appendTo(doc, root, "hooks", map[string][]group{hook.Event: {ours}})
		}
		if err != nil {
			return "", err
		}
	}
	return doc, nil
}

// strip removes our handlers, and each group, event and "hooks" object that held nothing else.
func (o owner) strip(doc string) string {
	for {
		found := o.entries(doc)
		i := slices.IndexFunc(found, func(e Entry) bool { return e.Ours })
		if i < 0 {
			return doc
		}
		at := found[i].place
		switch {
		case len(at.list.children()) > 1:
			doc = cut(doc, at.list, at.handler)
		case len(at.event.children()) > 1:
			doc = cut(doc, at.event, at.group)
		case len(at.hooks.children()) > 1:
			doc = cut(doc, at.hooks, at.event)
		default:
			doc = cut(doc, rootOf(doc), at.hooks)
		}
	}
}

// complete reports whether the text registers exactly our hooks from the folder bin. Changes
// that do no harm, such as another time-out, are the user's to keep.
func (o owner) complete(doc, bin string) bool {
	found := slices.DeleteFunc(o.entries(doc), func(e Entry) bool { return !e.Ours })
	for _, hook := range installed.Hooks() {
		want, err := spell(hook, bin)
		if err != nil || !slices.ContainsFunc(found, func(e Entry) bool {
			return e.Event == hook.Event && e.Command == want.Command && (e.Args == nil) == (want.Args == nil) && e.Fault(hook) == ""
		}) {
			return false
		}
	}
	return len(found) == len(installed.Hooks())
}
