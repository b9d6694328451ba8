//! Says where a call that got no answer was sent. The SDK's own errors leave that out.

use aws_smithy_runtime_api::box_error::BoxError;
use aws_smithy_runtime_api::client::interceptors::Intercept;
use aws_smithy_runtime_api::client::interceptors::context::FinalizerInterceptorContextMut;
use aws_smithy_runtime_api::client::orchestrator::OrchestratorError;
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_runtime_api::client::runtime_components::RuntimeComponents;
use aws_smithy_types::config_bag::ConfigBag;
use aws_smithy_types::endpoint::Endpoint;

use super::causes;

/// A service's client, whose errors about a connection name the endpoint.
#[macro_export]
macro_rules! client {
    ($service:ident, $config:expr) => {
        $service::Client::from_conf($service::config::Builder::from($config).interceptor($crate::NameEndpoint).build())
    };
}

#[derive(Debug, thiserror::Error)]
#[error("the connection to {endpoint} failed: {cause}")]
pub(super) struct ConnectionFailed {
    endpoint: String,
    cause: String,
}

/// The interceptor behind [`client!`]. It runs after the last try, so it has no say in what is retried.
#[derive(Debug)]
pub struct NameEndpoint;

impl Intercept for NameEndpoint {
    fn name(&self) -> &'static str {
        "NameEndpoint"
    }

    fn modify_before_completion(
        &self,
        context: &mut FinalizerInterceptorContextMut<'_>,
        _: &RuntimeComponents,
        settings: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        if let Some(Err(error)) = context.output_or_error_mut()
            && let Some(cause) = error.as_connector_error().and_then(|error| causes(error).last())
            && let Some(endpoint) = settings.load::<Endpoint>()
        {
            let failure = ConnectionFailed { endpoint: endpoint.url().into(), cause: cause.to_string() };
            *error = OrchestratorError::connector(ConnectorError::io(failure.into()));
        }
        Ok(())
    }
}
