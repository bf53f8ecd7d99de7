package job

import (
	"bytes"
	"fmt"
	"sync"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

const (
	outputHead  = 64 << 10
	outputTail  = 192 << 10
	outputEvery = 2 * time.Second
)

// capture keeps the start and the end of a stream in bounded memory, so that a
// job that prints without end can fill neither memory nor the disk.
type capture struct {
	mu         sync.Mutex
	head, tail []byte
	total      int64
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.total += int64(len(p))
	toHead := min(len(p), outputHead-len(c.head))
	c.head = append(c.head, p[:toHead]...)
	if c.tail = append(c.tail, p[toHead:]...); len(c.tail) > 2*outputTail {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-outputTail:]...)
	}
	return len(p), nil
}

func (c *capture) size() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.total
}

func (c *capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.total <= outputHead+outputTail {
		return string(c.head) + string(c.tail)
	}
	// Cut between words, or half a secret could be left that is not recognised.
	const spaces = " \t\r\n"
	head, tail := c.head[:bytes.LastIndexAny(c.head, spaces)+1], c.tail[len(c.tail)-outputTail:]
	cut := bytes.IndexByte(tail, '\n')
	if cut < 0 || cut == len(tail)-1 {
		cut = bytes.IndexAny(tail, spaces)
	}
	tail = tail[cut+1:]
	return fmt.Sprintf("%s\n[wireback: %d bytes left out]\n%s", head, c.total-int64(len(head)+len(tail)), tail)
}

// saveTo keeps a masked copy in a file while the stream grows, so that a run
// that is killed leaves its output too. The function returned saves the rest.
func (c *capture) saveTo(path string) (finish func() error) {
	save := func() error { return safefile.Write(path, []byte(text.Mask(c.String()))) }
	stop, result := make(chan struct{}), make(chan error)
	go func() {
		var saved int64
		for {
			select {
			case <-stop:
				result <- save()
				return
			case <-time.After(outputEvery):
				if size := c.size(); size != saved && save() == nil {
					saved = size
				}
			}
		}
	}()
	return func() error {
		close(stop)
		return <-result
	}
}
