//! Specs, versions, observed state and planners, free of I/O.
