// Package client tests Wireback on the real Claude Code client, against a scripted model on
// loopback. It needs no account and no network. The tests are behind the build tag "client":
//
//	npm install --prefix /tmp/client @anthropic-ai/claude-code@2.1.328
//	export WIREBACK_TEST_CLIENT=/tmp/client/node_modules/@anthropic-ai/claude-code-linux-x64/claude
//	go test -tags client ./test/client
//
// One test also needs goreleaser on PATH, and one an old client; .ci/run provides all of them.
//
// A test makes a rig, scripts what the model answers, and asserts on what the model received:
//
//	r := newRig(t)
//	r.install()
//	s := r.session("Fix the bug.",
//		r.writeTool("main.go", "package main\n"),
//		say("All tests pass."),
//		say("I have not run them.").when("Stop hook feedback"))
//	s.last().wantNews("All tests pass")
//
// The scripted tool calls really run, in the rig's throw-away project.
package client
