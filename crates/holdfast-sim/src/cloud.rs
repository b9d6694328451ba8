//! The simulated AWS: the account, the changes that are scheduled for it, and the record of what happened.

mod account;
mod clock;
mod faults;
mod record;
mod routing;
mod summary;
mod throttle;
mod world;

use std::collections::{BTreeMap, VecDeque};
use std::task::Waker;
use std::time::{Duration, SystemTime};

pub use account::{Account, Data, Holder};
use faults::Interceptor;
pub use faults::{Fate, Script, UpgradeFailure};
pub use record::{Call, Caller, Entry, Event, Outage, OutageCause, Record, Reply, Request, Served};
pub(crate) use routing::Handler;
use serde_json::Value;
pub use throttle::RateLimit;
pub(crate) use world::World;

use crate::api::{Answer, ApiError, Input, Service};
use crate::services::iam::Role;
use crate::settings::Settings;
use crate::wire::{self, Decoded};

/// How far back a stale read can see: the two minutes that the provider must bear.
const MOST_STALE: Duration = Duration::from_mins(2);

type Change = Box<dyn FnOnce(&mut Cloud) + Send>;

/// Work that runs the function. The cloud only queues it, and the simulation starts a task for it.
pub(crate) enum Job {
    /// An asynchronous invocation, as CloudFormation makes it.
    Invoke(Value),
    /// Runs the state machine's execution with this ARN.
    Execute(String),
}

/// The simulated AWS. Tests inspect it, and change it behind CloudFormation's back.
pub struct Cloud {
    pub account: Account,
    pub record: Record,
    pub settings: Settings,
    pub script: Script,
    pub role: Role,
    pub(crate) random: fastrand::Rng,
    pub(crate) jobs: VecDeque<Job>,
    /// Who is using the SDK at this instant.
    pub(crate) caller: Caller,
    /// Set when a call's fate is a crash. Lambda then ends the invocation that made the call.
    pub(crate) crashed: bool,
    pub(crate) watchers: Vec<Waker>,
    scheduled: BTreeMap<(SystemTime, u64), Change>,
    /// Earlier copies of the account for stale reads, each with the time until which it was current.
    past: VecDeque<(SystemTime, Account)>,
    interceptor: Option<Interceptor>,
    serial: u64,
}

impl Cloud {
    /// An empty account. It answers calls on its own; deploying stacks takes a [`Simulation`](crate::Simulation).
    pub fn new(settings: Settings) -> Self {
        Self {
            account: Account::new(settings.start, settings.page_size.max(1)),
            record: Record::default(),
            script: Script::default(),
            role: Role::default(),
            random: fastrand::Rng::with_seed(settings.seed),
            settings,
            jobs: VecDeque::new(),
            caller: Caller::Client,
            crashed: false,
            watchers: Vec::new(),
            scheduled: BTreeMap::new(),
            past: VecDeque::new(),
            interceptor: None,
            serial: 0,
        }
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        self.account.now.duration_since(self.settings.start).unwrap_or_default()
    }

    /// Calls AWS as somebody outside any stack. `parameters` are named as in AWS's API model.
    pub fn call(&mut self, service: Service, action: &str, parameters: Value) -> Result<Value, ApiError> {
        self.call_as(Caller::Outsider, service, action, parameters)
    }

    /// Calls AWS with the function's role, outside any request.
    pub fn call_with_role(&mut self, service: Service, action: &str, parameters: Value) -> Result<Value, ApiError> {
        self.call_as(Caller::Function { request_id: String::new(), in_execution: false }, service, action, parameters)
    }

    /// Answers one HTTP request. A server that uses this moves the clock itself, with [`Cloud::advance_to`].
    pub fn serve(&mut self, request: &http::Request<Vec<u8>>) -> http::Response<String> {
        match wire::decode(request) {
            Ok(Decoded { service, action, parameters }) => {
                wire::encode(service, &action, self.call_as(self.caller.clone(), service, &action, parameters))
            }
            Err(error) => wire::reject(error),
        }
    }

    /// Schedules `change` to run after `delay`.
    pub fn after(&mut self, delay: Duration, change: impl FnOnce(&mut Self) + Send + 'static) {
        let due = (self.account.now + delay, self.next_serial());
        self.scheduled.insert(due, Box::new(change));
    }

    /// Lets `interceptor` decide the fate of each call by the SDK, each reply, and each invocation of the function.
    pub fn intercept(&mut self, interceptor: impl FnMut(&Call, &Account) -> Fate + Send + 'static) {
        self.interceptor = Some(Box::new(interceptor));
    }

    /// Queues a failure for an upgrade, after the entries that the [`Script`] has already.
    pub fn fail_next_upgrade(&mut self, failure: UpgradeFailure) {
        self.script.upgrades.push_back(Some(failure));
    }

    /// Runs every change that is due by `time`. In a simulation, the scheduler calls this.
    pub fn advance_to(&mut self, time: SystemTime) {
        while let Some(due) = self.next_change().filter(|due| *due <= time) {
            self.set_time(due);
            if let Some((_, change)) = self.scheduled.pop_first() {
                change(self);
            }
            self.notify();
        }
        self.set_time(time);
    }

    fn set_time(&mut self, time: SystemTime) {
        if time <= self.account.now {
            return;
        }
        if self.settings.stale_reads {
            self.past.retain(|(until, _)| *until + MOST_STALE > time);
            self.past.push_back((time, self.account.clone()));
        }
        self.account.now = time;
    }

    pub(crate) fn next_change(&self) -> Option<SystemTime> {
        self.scheduled.first_key_value().map(|((due, _), _)| *due)
    }

    /// Wakes the tasks that wait for something to change.
    pub(crate) fn notify(&mut self) {
        self.watchers.drain(..).for_each(Waker::wake);
    }

    pub(crate) fn fate(&mut self, call: &Call) -> Fate {
        self.interceptor.as_mut().map_or(Fate::Proceed, |interceptor| interceptor(call, &self.account))
    }

    pub(crate) fn new_call(&self, caller: Caller, service: Service, action: &str, parameters: Value) -> Call {
        Call { at: self.elapsed(), caller, service, action: action.to_owned(), parameters }
    }

    pub(crate) fn call_as(&mut self, caller: Caller, service: Service, action: &str, parameters: Value) -> Answer {
        self.perform(self.new_call(caller, service, action, parameters), Duration::ZERO)
    }

    pub(crate) fn perform(&mut self, call: Call, staleness: Duration) -> Answer {
        let input = Input(&call.parameters);
        let position = self.record.timeline.len();
        let is_the_functions = matches!(call.caller, Caller::Function { .. });
        let denial = is_the_functions.then(|| self.role.authorise(&call, &self.account).err()).flatten();
        let answer = match routing::handler(call.service, &call.action) {
            _ if let Some(denial) = denial => Err(denial),
            Some(Handler::Read(read)) => read(self.account_as_of(staleness), input),
            Some(Handler::Write(write)) => write(self, input).inspect(|_| self.notify()),
            None => Err(ApiError::new("InvalidAction", format!("{} is not simulated.", call.action))),
        };
        self.log(call, answer.as_ref().err().cloned(), position);
        answer
    }

    /// Records a call. A write goes on the timeline at `position`, so that it comes before the events that it caused.
    pub(crate) fn log(&mut self, mut call: Call, error: Option<ApiError>, position: usize) {
        call.at = self.elapsed();
        if call.caller.uses_the_sdk() && call.service.holds_databases() && call.is_write() {
            self.record
                .timeline
                .insert(position, Entry { at: call.at, event: summary::summarise(&call, error.clone()) });
        }
        self.record.calls.push(Served { call, error });
    }

    fn account_as_of(&self, staleness: Duration) -> &Account {
        let time = self.account.now - staleness.min(MOST_STALE);
        self.past.iter().find(|(until, _)| time < *until).map_or(&self.account, |(_, account)| account)
    }

    pub(crate) fn note(&mut self, event: Event) {
        self.record.timeline.push(Entry { at: self.elapsed(), event });
    }

    pub(crate) fn announce(&mut self, subject: &str, message: impl Into<String>) {
        self.note(Event::Aws { subject: subject.to_owned(), message: message.into() });
    }

    /// Adds a warning to the timeline, unless it is there already.
    pub(crate) fn warn(&mut self, message: String) {
        let warning = Event::Warning(message);
        if self.record.timeline.iter().all(|entry| entry.event != warning) {
            self.note(warning);
        }
    }

    pub(crate) fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub(crate) fn new_data(&mut self) -> Data {
        Data(self.next_serial())
    }

    pub(crate) fn random_name(&mut self, length: usize) -> String {
        (0..length).map(|_| self.random.lowercase()).collect()
    }

    pub(crate) fn random_uuid(&mut self) -> String {
        uuid(&mut self.random)
    }
}

pub(crate) fn uuid(random: &mut fastrand::Rng) -> String {
    [8, 4, 4, 4, 12].map(|length| (0..length).map(|_| random.digit(16)).collect::<String>()).join("-")
}
