//! The real provider, wired to simulated AWS.

use std::rc::Rc;

use holdfast_provider::Provider;
use holdfast_sim::{STATE_MACHINE_ARN, Settings, Simulation};

/// A simulation in which Holdfast is installed. `simulate` and the tests both start here.
pub fn with_provider(settings: Settings) -> Simulation {
    Simulation::new(settings, |sdk_config| {
        let provider = Rc::new(Provider::new(sdk_config, STATE_MACHINE_ARN));
        move |event| {
            let provider = Rc::clone(&provider);
            async move { provider.handle(event).await }
        }
    })
}
