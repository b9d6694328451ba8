//! Observes AWS, asks the planner, and carries out one action.
