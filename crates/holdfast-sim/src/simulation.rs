//! The simulation as a whole, and the scheduler that moves its clock.

mod http_client;
mod lambda;
mod state_machine;
mod tasks;

use std::fmt::Display;
use std::ops::DerefMut;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll};
use std::time::Duration;

use aws_credential_types::Credentials;
use aws_smithy_runtime_api::client::behavior_version::BehaviorVersion;
use aws_types::SdkConfig;
use aws_types::region::Region;
use aws_types::sdk_config::{RetryConfig, SharedCredentialsProvider, StalledStreamProtectionConfig};
use futures_util::{FutureExt, TryFutureExt};
use serde_json::Value;

use self::lambda::Lambda;
use self::tasks::{Tasks, Turn};
use crate::cloud::{Cloud, Job, World};
use crate::cloudformation::{self, Deployment, Rejection, StackStatus};
use crate::settings::{REGION, Settings};

/// AWS, CloudFormation and the function, on one thread. Time passes only within the methods that take `&mut self`.
pub struct Simulation {
    world: World,
    lambda: Lambda,
    tasks: Tasks,
    sdk_config: SdkConfig,
}

impl Simulation {
    /// `start_function` is the function's cold start: it gets the SDK's settings, and gives the handler.
    pub fn new<Handler, Handling, Error>(settings: Settings, start_function: impl FnOnce(&SdkConfig) -> Handler) -> Self
    where
        Handler: Fn(Value) -> Handling + 'static,
        Handling: Future<Output = Result<Value, Error>> + 'static,
        Error: Display,
    {
        // The SDK draws its jitter and its idempotency tokens from the thread's generator.
        fastrand::seed(settings.seed);
        let world = World::new(settings);
        let sdk_config = SdkConfig::builder()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::from_static(REGION))
            .credentials_provider(SharedCredentialsProvider::new(Credentials::new(
                "simulated",
                "simulated",
                None,
                None,
                "simulator",
            )))
            .http_client(world.clone())
            .time_source(world.clock.clone())
            .sleep_impl(world.clock.clone())
            .retry_config(RetryConfig::standard())
            .stalled_stream_protection(StalledStreamProtectionConfig::disabled())
            .build();
        let handler = start_function(&sdk_config);
        let function = Rc::new(move |event| handler(event).map_err(|error| error.to_string()).boxed_local());
        Self { lambda: Lambda { world: world.clone(), function }, world, tasks: Tasks::default(), sdk_config }
    }

    /// Settings with which an SDK client talks to this simulation. Its calls must be awaited in [`Self::run`].
    pub fn sdk_config(&self) -> &SdkConfig {
        &self.sdk_config
    }

    /// The account, the record and the hooks.
    ///
    /// # Panics
    /// If the result of an earlier call is still alive.
    pub fn cloud(&self) -> impl DerefMut<Target = Cloud> + '_ {
        self.world.cloud()
    }

    /// Creates or updates a stack, and waits until it is at rest.
    pub fn deploy(&mut self, deployment: Deployment) -> Result<StackStatus, Rejection> {
        let stack_id = self.start_deployment(deployment)?;
        self.wait_for(&stack_id)
    }

    /// Executes a change set of the type `IMPORT`, which takes no time. `resources` is its `ResourcesToImport`.
    pub fn import(&mut self, deployment: Deployment, resources: &serde_json::Value) -> Result<(), Rejection> {
        cloudformation::import(&self.world, deployment, resources)
    }

    /// Deletes a stack, and waits until it is at rest.
    pub fn delete(&mut self, stack: &str) -> Result<StackStatus, Rejection> {
        let stack_id = self.start_deletion(stack, &[])?;
        self.wait_for(&stack_id)
    }

    /// Begins to create or update a stack, and gives its id. Several stacks can be under way at once.
    pub fn start_deployment(&mut self, deployment: Deployment) -> Result<String, Rejection> {
        let (stack_id, work) = cloudformation::deploy(&self.world, deployment)?;
        self.tasks.spawn(work);
        Ok(stack_id)
    }

    /// Begins to delete a stack, and gives its id. `retain` names logical ids to skip after `DELETE_FAILED`.
    pub fn start_deletion(&mut self, stack: &str, retain: &[&str]) -> Result<String, Rejection> {
        let (stack_id, work) = cloudformation::delete(&self.world, stack, retain)?;
        self.tasks.spawn(work);
        Ok(stack_id)
    }

    /// Waits until the stack of this name or id is at rest.
    pub fn wait_for(&mut self, stack: &str) -> Result<StackStatus, Rejection> {
        let id = self.cloud().account.stack(stack).ok_or_else(|| Rejection::NoSuchStack(stack.to_owned()))?.id.clone();
        Ok(self.run_until(|cloud| {
            cloud.account.stack(&id).map(|stack| stack.status).filter(|status| !status.is_in_progress())
        }))
    }

    /// Lets time pass.
    pub fn wait(&mut self, duration: Duration) {
        self.run(self.world.wait(duration));
    }

    /// Lets time pass until `look` returns a value. It is called after each change that a call, AWS or a stack makes.
    pub fn run_until<T>(&mut self, mut look: impl FnMut(&Cloud) -> Option<T>) -> T {
        let world = self.world.clone();
        self.run(world.until(|cloud| look(cloud)))
    }

    /// Lets time pass until nothing is left to happen: no stack, execution or database is busy.
    pub fn settle(&mut self) {
        self.schedule(std::future::pending::<()>());
    }

    /// Awaits `future` on the virtual clock, while everything else goes on.
    ///
    /// # Panics
    /// If it waits for something that will never happen in the simulation, such as a timer of Tokio's.
    pub fn run<T>(&mut self, future: impl Future<Output = T>) -> T {
        self.schedule(future).expect("the future waits for something that the simulation will never do")
    }

    fn schedule<T>(&mut self, foreground: impl Future<Output = T>) -> Option<T> {
        let mut foreground = pin!(tokio::task::coop::unconstrained(foreground));
        let waker = self.tasks.foreground_waker();
        loop {
            match self.tasks.take_turn() {
                Turn::Background => {}
                Turn::Foreground => {
                    if let Poll::Ready(result) = foreground.as_mut().poll(&mut Context::from_waker(&waker)) {
                        return Some(result);
                    }
                }
                Turn::Idle => self.find_work()?,
            }
        }
    }

    /// Starts a queued job, or else moves the clock to the next thing that is due. `None` if there is neither.
    fn find_work(&mut self) -> Option<()> {
        let mut cloud = self.world.cloud();
        match cloud.jobs.pop_front() {
            Some(Job::Invoke(event)) => self.tasks.spawn(self.lambda.clone().invoke_asynchronously(event)),
            Some(Job::Execute(arn)) => self.tasks.spawn(state_machine::execute(self.lambda.clone(), arn)),
            None => {
                let next = cloud.next_change().into_iter().chain(self.world.clock.next_alarm()).min()?;
                cloud.advance_to(next);
                self.world.clock.advance_to(next);
            }
        }
        Some(())
    }
}
