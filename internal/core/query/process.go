package query

import (
	"encoding/json"
	"fmt"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/window"
)

// ProcessFilters reads the conditions for the events that start and end a process.
// Where the catalog gives none, every event is a start, and none is an end.
func ProcessFilters(d *catalog.Dataset, log catalog.ProcessLog, now time.Time) (start, end Node, err error) {
	b := Builder{Clock: window.Clock{Now: now, Zone: time.UTC}, Limits: config.DefaultLimits()}
	read := func(raw json.RawMessage, otherwise Node) (Node, error) {
		if raw == nil {
			return otherwise, nil
		}

		var filters Filters
		if err := json.Unmarshal(raw, &filters); err != nil {
			return nil, err
		}
		return FromJSON(filters)(b, d)
	}

	start, err = read(log.Start, And{})
	if err != nil {
		return nil, nil, fmt.Errorf("start: %w", err)
	}
	end, err = read(log.End, Or{})
	if err != nil {
		return nil, nil, fmt.Errorf("end: %w", err)
	}
	return start, end, nil
}

// CheckProcesses reports what is wrong with the filters of a dataset's process, for the operator.
func CheckProcesses(d *catalog.Dataset) error {
	for _, log := range d.Processes {
		if _, _, err := ProcessFilters(d, log, time.Now()); err != nil {
			return err
		}
	}
	return nil
}
