//! Picks a deployment's requests out of all that the provider has had since it began.

use std::collections::{BTreeMap, BTreeSet};

use holdfast_aws::{Aws, Error, if_found};
use holdfast_core::stack::StackId;
use holdfast_provider::progress::{self, Progress, Requests, Run};
use jiff::Timestamp;

use super::stack::Stack;
use super::{State, Task, Work};

pub(super) struct Tracker<'a> {
    aws: &'a Aws,
    source: Requests,
    since: Timestamp,
    /// For each stack met so far, the way to it from the watched one, such as `Data/`. `None` if it is not below that.
    paths: BTreeMap<StackId, Option<String>>,
    /// The runs that need no further read: those of other stacks, and those that have stopped.
    settled: BTreeSet<String>,
    requests: Vec<Request>,
}

struct Request {
    run: Run,
    resource: String,
    progress: Progress,
}

impl<'a> Tracker<'a> {
    pub(super) fn new(aws: &'a Aws, stack: &StackId, since: Timestamp) -> Self {
        let (source, paths) = (Requests::beside(aws, stack), BTreeMap::from([(stack.clone(), Some(String::new()))]));
        Self { aws, source, since, paths, settled: BTreeSet::new(), requests: Vec::new() }
    }

    pub(super) async fn refresh(&mut self) -> Result<(), Error> {
        for run in self.source.since(self.since).await? {
            if self.settled.contains(&run.name) {
                continue;
            }
            let Some(progress) = self.source.progress(&run).await? else { continue };
            let path = self.path(&progress.owner.stack).await?;
            if path.is_none() || run.stopped.is_some() {
                self.settled.insert(run.name.clone());
            }
            let Some(path) = path else { continue };
            let request = Request { run, resource: path + &progress.owner.logical_id, progress };
            match self.requests.iter_mut().find(|known| known.run.name == request.run.name) {
                Some(known) => *known = request,
                None => self.requests.push(request),
            }
        }
        Ok(())
    }

    async fn path(&mut self, stack: &StackId) -> Result<Option<String>, Error> {
        if let Some(known) = self.paths.get(stack) {
            return Ok(known.clone());
        }
        let parent = match Stack::read(self.aws, stack.as_str()).await {
            Ok(found) => found.and_then(|it| it.parent),
            // Whoever watches need not be allowed to read the stacks of other teams.
            Err(error) if !error.is_transient() => None,
            Err(error) => return Err(error),
        };
        let mut path = None;
        if let Some(parent) = parent
            && let Some(above) = Box::pin(self.path(&parent)).await?
        {
            path = Some(format!("{above}{}/", logical_id(self.aws, &parent, stack).await?));
        }
        self.paths.insert(stack.clone(), path.clone());
        Ok(path)
    }

    /// Requests that came after `end` belong to a later deployment.
    pub(super) fn work(&self, now: Timestamp, end: Option<Timestamp>) -> Vec<Work> {
        let own = self.requests.iter().filter(|request| end.is_none_or(|end| request.run.started <= end));
        own.filter_map(|request| self.describe(request, now)).collect()
    }

    fn describe(&self, request: &Request, now: Timestamp) -> Option<Work> {
        let Request { run, resource, progress } = request;
        let (state, text) = request.state();
        let task = match &progress.task {
            progress::Task::Create => Task::Create,
            progress::Task::Update => Task::Update,
            progress::Task::Rollback => Task::Rollback,
            progress::Task::Delete => Task::Delete,
            progress::Task::Relay { operation } => {
                let awaited = self.requests.iter().find(|it| Some(&it.run.name) == operation.as_ref());
                let passes_it_on = awaited.is_some_and(|it| it.progress.outcome == progress.outcome);
                (state == State::Failed && !passes_it_on).then_some(Task::Relay)?
            }
        };
        let is_running = state == State::Running;
        let as_its_relay = progress::Task::Relay { operation: Some(run.name.clone()) };
        let relay = self.requests.iter().rfind(|it| it.progress.task == as_its_relay).filter(|_| is_running);
        Some(Work {
            resource: resource.clone(),
            database: progress.database.clone(),
            operation: run.name.clone(),
            task,
            state,
            text,
            remaining: if is_running { progress.remaining.clone() } else { Vec::new() },
            relay: relay.map(|it| it.progress.owner.logical_id.clone()),
            seconds: run.stopped.unwrap_or(now).duration_since(run.started).as_secs().try_into().unwrap_or(0),
        })
    }
}

impl Request {
    fn state(&self) -> (State, String) {
        let status = &self.progress.status;
        match self.progress.outcome.clone() {
            Some(Ok(notes)) => (State::Succeeded, notes),
            Some(Err(reason)) => (State::Failed, reason),
            None if self.run.stopped.is_some() => {
                (State::Failed, format!("Its execution was stopped, and its last status was: {status}."))
            }
            None => (State::Running, status.clone()),
        }
    }
}

/// The logical id of a nested stack. One that its parent no longer lists goes by its name.
async fn logical_id(aws: &Aws, parent: &StackId, nested: &StackId) -> Result<String, Error> {
    let pages = aws.cloudformation().list_stack_resources().stack_name(parent.as_str()).into_paginator();
    let listed = if_found(pages.items().send().try_collect().await)?.unwrap_or_default();
    let found = listed.into_iter().find(|it| it.physical_resource_id() == Some(nested.as_str()));
    Ok(found.and_then(|it| it.logical_resource_id).unwrap_or_else(|| nested.name().into()))
}
