// Compiled with a Go solver. It notes the calls in progress every few milliseconds.
package main

// The names are long, so that none is the solver's.
import (
	harnessOs "os"
	harnessRuntime "runtime"
	harnessStrings "strings"
	harnessTime "time"
)

func init() {
	notes, _ := harnessOs.Create("harness-notes.txt")
	go func() {
		stacks := make([]byte, 1<<16)
		for {
			harnessTime.Sleep(5 * harnessTime.Millisecond)
			all := string(stacks[:harnessRuntime.Stack(stacks, true)])
			// The first goroutine is this one, and the last is the likeliest to be at work.
			goroutines := harnessStrings.Split(all, "\n\n")
			sample := ""
			for _, line := range harnessStrings.Split(goroutines[len(goroutines)-1], "\n") {
				if harnessStrings.HasPrefix(line, "\t") {
					sample += line
				}
			}
			notes.WriteString(sample + "\n")
		}
	}()
}
