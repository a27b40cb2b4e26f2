package survey

import "picket/internal/backend"

// Explain has moved.
var Explain = backend.Explain

// Access has moved.
type Access = backend.Access

// Inventory has moved.
type Inventory = backend.Inventory
