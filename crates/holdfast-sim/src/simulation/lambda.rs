//! Lambda: runs the function, and ends an invocation that crashes or times out.

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use serde_json::Value;

use crate::api::Service;
use crate::cloud::{Caller, Fate, Job, World};
use crate::services::iam::Need;

/// The longest timeout that every kind of function may have.
const TIMEOUT: Duration = Duration::from_mins(15);
/// Lambda retries a failed asynchronous invocation twice, after about these times.
const RETRY_DELAYS: [Duration; 2] = [Duration::from_mins(1), Duration::from_mins(2)];

pub(crate) type Function = Rc<dyn Fn(Value) -> LocalBoxFuture<'static, Result<Value, String>>>;

#[derive(Clone)]
pub(crate) struct Lambda {
    pub(crate) world: World,
    pub(crate) function: Function,
}

impl Lambda {
    /// Invokes the function as CloudFormation does: nobody waits for the result, and Lambda retries a failure.
    pub(crate) async fn invoke_asynchronously(self, event: Value) {
        let request_id = event["RequestId"].as_str().unwrap_or_default();
        // A denial is recorded but stops nothing: on AWS, a function without these permissions runs and logs nothing.
        Need::logging().into_iter().for_each(|need| drop(self.world.cloud().role.grant(need)));
        let mut delays = RETRY_DELAYS.into_iter();
        while self.invoke(Caller::CloudFormation, request_id, &event).await.is_err()
            && let Some(delay) = delays.next()
        {
            self.world.wait(delay).await;
        }
    }

    pub(crate) async fn invoke(&self, invoker: Caller, request_id: &str, event: &Value) -> Result<Value, String> {
        let in_execution = invoker == Caller::StepFunctions;
        let run = || self.run(Caller::Function { request_id: request_id.to_owned(), in_execution }, event);
        let call = self.world.cloud().new_call(invoker, Service::Lambda, "Invoke", event.clone());
        let fate = self.world.cloud().fate(&call);
        match fate {
            Fate::Proceed | Fate::Stale(_) => run().await,
            Fate::Fail(error) => Err(error.to_string()),
            Fate::LoseRequest | Fate::CrashBefore => Err("The function was not reached.".to_owned()),
            Fate::LoseAnswer | Fate::CrashAfter => run().await.and(Err("The function's result was lost.".to_owned())),
            Fate::Delay(delay) => {
                self.world.wait(delay).await;
                run().await
            }
            Fate::Repeat(delay) if in_execution => {
                drop(run().await);
                self.world.wait(delay).await;
                run().await
            }
            Fate::Repeat(delay) => {
                self.world.cloud().after(delay, |cloud| cloud.jobs.push_back(Job::Invoke(call.parameters)));
                run().await
            }
        }
    }

    async fn run(&self, caller: Caller, event: &Value) -> Result<Value, String> {
        let mut running = pin!(AssertUnwindSafe(async { (self.function)(event.clone()).await }).catch_unwind());
        let mut timeout = pin!(self.world.wait(TIMEOUT));
        std::future::poll_fn(|context| {
            self.world.cloud().caller = caller.clone();
            let polled = running.as_mut().poll(context);
            self.world.cloud().caller = Caller::Client;
            if std::mem::take(&mut self.world.cloud().crashed) {
                return Poll::Ready(Err("Runtime exited with error: signal: killed".to_owned()));
            }
            match polled {
                Poll::Ready(result) => Poll::Ready(result.unwrap_or_else(|_| Err("The function panicked.".to_owned()))),
                Poll::Pending => timeout.as_mut().poll(context).map(|()| Err("Task timed out.".to_owned())),
            }
        })
        .await
    }
}
