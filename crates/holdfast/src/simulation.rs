//! The real provider, wired to simulated AWS.

use std::rc::Rc;

use aws_types::SdkConfig;
use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use holdfast_provider::Provider;
use holdfast_sim::{STATE_MACHINE_ARN, Settings, Simulation};
use serde_json::Value;

/// One invocation of the function, from JSON to JSON.
pub type Function = Box<dyn Fn(Value) -> LocalBoxFuture<'static, Result<Value, String>>>;

/// A simulation in which Holdfast is installed. `simulate` and the tests both start here.
pub fn with_provider(settings: Settings) -> Simulation {
    Simulation::new(settings, function)
}

/// Starts the function that ships.
pub fn function(config: &SdkConfig) -> Function {
    let provider = Rc::new(Provider::new(config, STATE_MACHINE_ARN));
    Box::new(move |event| {
        let provider = Rc::clone(&provider);
        async move { provider.handle(event).await.map_err(|error| error.to_string()) }.boxed_local()
    })
}
