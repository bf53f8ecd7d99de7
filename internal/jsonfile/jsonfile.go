// Package jsonfile keeps one value in one indented JSON file.
package jsonfile

import (
	"encoding/json"
	"fmt"
	"io"

	"wireback/internal/safefile"
)

// Read returns nil and no error if there is no file.
func Read[T any](path string) (*T, error) {
	file, _, err := safefile.Open(path)
	if safefile.Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	value := new(T)
	if err := json.Unmarshal([]byte(safefile.Decode(data)), value); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return value, nil
}

// Write replaces the file in one step.
func Write[T any](path string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return safefile.Write(path, append(data, '\n'))
}
