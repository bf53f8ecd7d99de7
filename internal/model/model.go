// Package model is the one caller of `claude -p`. A call has no hooks, tools,
// memory or transcript, and has a deadline and a spending cap. It works under
// a scheduler's empty environment, from the login that this package stores.
package model

const oauthVariable = "CLAUDE_CODE_OAUTH_TOKEN"
