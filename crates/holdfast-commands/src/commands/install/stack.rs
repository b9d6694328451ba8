//! The provider's stack: reading it, deploying it, and following the deployment to its end.

use std::time::Duration;

use aws_sdk_cloudformation::error::ProvideErrorMetadata;
use aws_sdk_cloudformation::types::{self, Capability, OnFailure, Parameter, StackStatus};
use aws_smithy_async::rt::sleep::{AsyncSleep, SharedAsyncSleep};
use aws_types::SdkConfig;
use holdfast_aws::stacks;
use semver::Version;

use super::parameters::Values;
use super::{Change, EXPORT, Error, Progress, Refusal, StackEvent, TEMPLATE};

/// Short enough to show events as they happen, and well under CloudFormation's rate limits.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

pub(super) struct Stack<'a> {
    client: aws_sdk_cloudformation::Client,
    timer: SharedAsyncSleep,
    name: &'a str,
}

/// A provider that is installed and can be updated.
pub(super) struct Deployed {
    id: String,
    pub(super) version: Version,
    pub(super) parameters: Values,
}

impl<'a> Stack<'a> {
    pub(super) fn new(config: &SdkConfig, name: &'a str) -> Result<Self, Error> {
        let timer = config.sleep_impl().ok_or(Error::Missing("a timer"))?;
        Ok(Self { client: holdfast_aws::client!(aws_sdk_cloudformation, config), timer, name })
    }

    /// The installed provider, once any deployment of it has ended. An interrupted `install` leaves one running.
    pub(super) async fn at_rest(&self, report: &mut impl FnMut(Progress)) -> Result<Option<Deployed>, Error> {
        let mut reported = None;
        loop {
            let Some(stack) = self.describe(self.name).await? else { return Ok(None) };
            let status = stack.stack_status.clone().ok_or(Error::Missing("the stack's status"))?;
            if !is_busy(&status) {
                return self.recognise(stack, &status);
            }
            if reported.replace(status.clone()).as_ref() != Some(&status) {
                report(Progress::WaitingForStack { status: status.to_string() });
            }
            self.timer.sleep(POLL_INTERVAL).await;
        }
    }

    fn recognise(&self, stack: types::Stack, status: &StackStatus) -> Result<Option<Deployed>, Error> {
        use StackStatus::*;
        let stuck = |way_forward| {
            Err(Refusal::StuckStack { stack: self.name.to_owned(), status: status.to_string(), way_forward }.into())
        };
        match status {
            DeleteComplete => return Ok(None),
            CreateFailed | DeleteFailed | ReviewInProgress | RollbackComplete | RollbackFailed => {
                return stuck("Delete it and install again, or choose another name with --stack-name.");
            }
            UpdateFailed => return stuck("Run `aws cloudformation rollback-stack`, then install again."),
            UpdateRollbackFailed => {
                return stuck("Run `aws cloudformation continue-update-rollback`, then install again.");
            }
            _ => {}
        }
        let exports_the_token = stack.outputs().iter().any(|output| output.export_name() == Some(EXPORT));
        let version = stack.outputs().iter().find(|output| output.output_key() == Some("Version"));
        let version = version.and_then(|output| output.output_value()?.parse().ok()).filter(|_| exports_the_token);
        Ok(Some(Deployed {
            version: version.ok_or_else(|| Refusal::ForeignStack { stack: self.name.to_owned() })?,
            id: stack.stack_id.ok_or(Error::Missing("the stack's id"))?,
            parameters: (stack.parameters.into_iter().flatten())
                .filter_map(|parameter| Some((parameter.parameter_key?, parameter.parameter_value.unwrap_or_default())))
                .collect(),
        }))
    }

    /// The parameters of this release's template.
    pub(super) async fn declared_parameters(&self) -> Result<Vec<String>, Error> {
        let summary = self.client.get_template_summary().template_body(TEMPLATE).send().await;
        let declared = summary.map_err(Error::calling("validate the provider's template"))?.parameters;
        Ok(declared.into_iter().flatten().filter_map(|parameter| parameter.parameter_key).collect())
    }

    pub(super) async fn create(&self, values: Values, report: &mut impl FnMut(Progress)) -> Result<Change, Error> {
        let created = (self.client.create_stack().stack_name(self.name).template_body(TEMPLATE))
            .set_parameters(Some(parameters(values)))
            .capabilities(Capability::CapabilityIam)
            // A failed stack is deleted, since one in ROLLBACK_COMPLETE would block the next `install`.
            .on_failure(OnFailure::Delete)
            .send()
            .await
            .map_err(Error::calling("create the provider's stack"))?;
        let id = created.stack_id.ok_or(Error::Missing("the stack's id"))?;
        self.follow(&id, None, StackStatus::CreateComplete, report).await?;
        Ok(Change::Created)
    }

    pub(super) async fn update(
        &self,
        deployed: &Deployed,
        values: Values,
        report: &mut impl FnMut(Progress),
    ) -> Result<Change, Error> {
        let last_event = self.latest_events(&deployed.id).await?.into_iter().next().and_then(|event| event.event_id);
        let updated = (self.client.update_stack().stack_name(&deployed.id).template_body(TEMPLATE))
            .set_parameters(Some(parameters(values)))
            .capabilities(Capability::CapabilityIam)
            .send()
            .await;
        match updated {
            Ok(_) => self.follow(&deployed.id, last_event, StackStatus::UpdateComplete, report).await?,
            Err(error) if says(&error, "No updates are to be performed") => return Ok(Change::Unchanged),
            Err(error) => return Err(Error::calling("update the provider's stack")(error)),
        }
        Ok(Change::Updated)
    }

    /// Reports the events after `last_event` until the deployment ends.
    async fn follow(
        &self,
        id: &str,
        mut last_event: Option<String>,
        success: StackStatus,
        report: &mut impl FnMut(Progress),
    ) -> Result<(), Error> {
        let mut causes = Vec::new();
        let mut has_begun = false;
        loop {
            self.timer.sleep(POLL_INTERVAL).await;
            let status = self.describe(id).await?.and_then(|stack| stack.stack_status);
            let status = status.unwrap_or(StackStatus::DeleteComplete);
            // Until the deployment's first event has been seen, a status may be the one from before it.
            let has_ended = has_begun && !is_busy(&status);
            let mut events = self.latest_events(id).await?;
            events.truncate(events.iter().take_while(|event| event.event_id != last_event).count());
            for event in events.into_iter().rev() {
                has_begun = true;
                last_event = event.event_id;
                let event = StackEvent {
                    logical_id: event.logical_resource_id.unwrap_or_default(),
                    status: event.resource_status.map(|status| status.to_string()).unwrap_or_default(),
                    reason: event.resource_status_reason.filter(|reason| !reason.is_empty()),
                };
                causes.extend(cause_of_failure(&event));
                report(Progress::Event(event));
            }
            if has_ended {
                return if status == success {
                    Ok(())
                } else {
                    Err(Error::Failed { status: status.to_string(), causes })
                };
            }
        }
    }

    async fn describe(&self, name_or_id: &str) -> Result<Option<types::Stack>, Error> {
        match self.client.describe_stacks().stack_name(name_or_id).send().await {
            Ok(described) => Ok(described.stacks.into_iter().flatten().next()),
            Err(error) if says(&error, "does not exist") => Ok(None),
            Err(error) => Err(Error::calling("read the provider's stack")(error)),
        }
    }

    /// The stack's latest events, newest first. One page holds more than a whole deployment of this small stack.
    async fn latest_events(&self, id: &str) -> Result<Vec<types::StackEvent>, Error> {
        let page = self.client.describe_stack_events().stack_name(id).send().await;
        Ok(page.map_err(Error::calling("read the stack's events"))?.stack_events.unwrap_or_default())
    }
}

fn is_busy(status: &StackStatus) -> bool {
    stacks::is_running(status.as_str())
}

/// Whether the error's message has these words. The code does not help: CloudFormation always gives `ValidationError`.
fn says(error: &impl ProvideErrorMetadata, words: &str) -> bool {
    error.message().is_some_and(|message| message.contains(words))
}

/// The reason in an event that explains a failed deployment. The start of a rollback or a delete counts too, because a
/// clash of export names fails no resource and shows only there.
fn cause_of_failure(event: &StackEvent) -> Option<String> {
    let is_bad = stacks::status::has_failed(&event.status)
        || stacks::is_rolling_back(&event.status)
        || stacks::status::is_deleting(&event.status);
    let reason = event.reason.as_ref().filter(|reason| is_bad && !reason.ends_with("cancelled"))?;
    Some(format!("{}: {reason}", event.logical_id))
}

fn parameters(values: Values) -> Vec<Parameter> {
    let parameter = |(key, value)| Parameter::builder().parameter_key(key).parameter_value(value).build();
    values.into_iter().map(parameter).collect()
}
