//! The simulator on its own: each test plays the provider's part by hand.

mod access_policies;
mod aurora;
mod catalogue;
mod domain_faults;
mod domains;
mod executions;
mod native_databases;
mod native_instances;
mod nested_stacks;
mod query_protocol;
mod stack_failures;
mod stacks;
mod standalone;
mod throttling;

use holdfast_sim::{Settings, Simulation};
use serde_json::Value;

/// A simulation whose function does nothing.
fn idle_simulation() -> Simulation {
    Simulation::new(Settings::default(), |_| |_| async { Ok::<_, String>(Value::Null) })
}
