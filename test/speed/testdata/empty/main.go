// Command empty is the floor: what it costs to start any Go program.
package main

func main() {}
