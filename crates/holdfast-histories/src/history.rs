//! Plays the history that a seed gives.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use aws_types::SdkConfig;
use holdfast_sim::{
    Caller, Cloud, Deployment, Durations, Fate, OnFailure, ResourceStatus, Service, Settings, Simulation, StackStatus,
    UpgradeFailure,
};
use serde_json::{Value, json};

use crate::blueprint::{Blueprint, Database};
use crate::check::{self, Violation};
use crate::commands::{self, Advice};
use crate::dice::Dice;
use crate::edit::{CHANGES, Editor, FIRST_EDITS, PASSWORD_MARK, SECRET_NAME};
use crate::evidence::{Evidence, Intrusion, Moment, Note, NoteKind, Operation, StaleRead};
use crate::faults::{Fault, FaultInjector};
use crate::log::Log;
use crate::outsider::{DISRUPTIVE, HARMLESS, OutsideChange};
use crate::{Coverage, Function, timeline};

const STACKS: [&str; 2] = ["shop", "mail"];
/// Outlasts a short `ServiceTimeout`, and with one relay still fits.
const SLOW_UPGRADE: Duration = Duration::from_mins(11);

/// A history that has been played.
pub struct History(Evidence);

impl History {
    /// Plays a seed against the function that `start` gives, which is [`provider`](crate::provider) or wraps it.
    pub fn play(seed: u64, start: impl FnOnce(&SdkConfig) -> Function) -> Self {
        let mut player = Player::new(seed, start);
        let clock = player.simulation.sdk_config().time_source().unwrap_or_default();
        let (log, _capturing) = Log::capture(clock);
        for _ in 0..player.dice.number(3..=6) {
            player.take_step();
        }
        player.simulation.settle();
        let leftovers = commands::leftovers(&mut player.simulation);
        let (mut cloud, mut shared) = (player.simulation.cloud(), lock(&player.shared));
        Self(Evidence {
            operations: player.operations,
            moments: std::mem::take(&mut shared.moments),
            notes: std::mem::take(&mut shared.notes),
            stale_reads: std::mem::take(&mut shared.stale_reads),
            intrusions: std::mem::take(&mut shared.intrusions),
            record: std::mem::take(&mut cloud.record),
            log: log.take(),
            account: cloud.account.clone(),
            leftovers,
        })
    }

    /// The violations that the checker finds. Empty if the promise was kept.
    pub fn violations(&self) -> Vec<Violation> {
        check::all(&self.0)
    }

    pub fn coverage(&self) -> Coverage {
        Coverage::of(&self.0)
    }

    /// Everything that happened, a line each.
    pub fn timeline(&self) -> String {
        timeline::render(&self.0)
    }
}

/// What the player shares with the hooks that it leaves in the simulation.
struct Shared {
    injector: FaultInjector,
    moments: Vec<Moment>,
    notes: Vec<Note>,
    stale_reads: Vec<StaleRead>,
    intrusions: Vec<Intrusion>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Player {
    dice: Dice,
    simulation: Simulation,
    shared: Arc<Mutex<Shared>>,
    /// The faults that this history uses. Each history has only some, so that one kind does not hide what another would
    /// find.
    faults: Vec<Fault>,
    durations: Durations,
    /// What CloudFormation does on failure. It is the same throughout a history.
    on_failure: OnFailure,
    /// What each stack shows as its template.
    deployed: BTreeMap<&'static str, Blueprint>,
    /// What a person might deploy next: the template that was rolled back, or the last one that worked.
    fallback: BTreeMap<&'static str, Blueprint>,
    known: Vec<Database>,
    operations: Vec<Operation>,
}

/// An operation under way. `blueprint` is `None` for a deletion.
struct Started {
    stack: &'static str,
    stack_id: String,
    blueprint: Option<Blueprint>,
    /// By nested stack, and under `None` the root's.
    advice: BTreeMap<Option<String>, Advice>,
    began: Duration,
}

impl Player {
    fn new(seed: u64, start: impl FnOnce(&SdkConfig) -> Function) -> Self {
        let mut dice = Dice::new(seed);
        let share = dice.one_of([0, 20, 40, 80]);
        let on_failure = match dice.number(1..=10) {
            1 | 2 => OnFailure::DoNothing,
            3 => OnFailure::Delete,
            _ => OnFailure::RollBack,
        };
        // `DoNothing` and `Delete` seldom differ from a rollback unless a Create fails halfway, which the quota fault
        // causes.
        let is_needed = |fault: Fault| fault == Fault::Quota && on_failure != OnFailure::RollBack;
        let mut faults: Vec<_> = Fault::ALL.into_iter().filter(|it| dice.percent(share) || is_needed(*it)).collect();
        // A plan must come true in spite of the faults that pass, and chance alone seldom picks only those.
        if dice.percent(15) {
            faults.retain(|fault| is_needed(*fault));
            faults.extend(Fault::PASSING);
        }
        // Durations are short, because polls take most of a run's time. Some are still below and some above the 30 s
        // for which a read may be stale.
        let usual = Durations::all(Duration::from_secs(dice.one_of([4, 4, 10, 20, 40])));
        let durations = Durations { call: Duration::ZERO, ..usual };
        let stale_reads = faults.contains(&Fault::StaleRead) || faults.contains(&Fault::VeryStaleRead);
        let simulation = Simulation::new(Settings { seed, durations, stale_reads, ..Settings::default() }, start);
        let (moments, notes, stale_reads, intrusions) = Default::default();
        let shared = Shared { injector: FaultInjector::new(dice.fork()), moments, notes, stale_reads, intrusions };
        let shared = Arc::new(Mutex::new(shared));
        prepare(&mut simulation.cloud(), Arc::clone(&shared));
        let (deployed, fallback, known, operations) = Default::default();
        Self { dice, simulation, shared, faults, durations, on_failure, deployed, fallback, known, operations }
    }

    fn note(&self, kind: NoteKind, name: &'static str, detail: impl Into<String>) {
        let at = self.simulation.cloud().elapsed();
        lock(&self.shared).notes.push(Note { at, kind, name, detail: detail.into() });
    }

    fn take_step(&mut self) {
        // The checker tells operations apart by their times.
        self.simulation.wait(Duration::from_secs(1));
        // Most changes find nothing of their kind to be done to.
        if self.dice.percent(40) {
            let change = if self.dice.percent(70) { self.dice.one_of(DISRUPTIVE) } else { self.dice.one_of(HARMLESS) };
            self.change_from_outside(change, Duration::ZERO);
            self.simulation.wait(Duration::from_secs(1));
        }
        // Otherwise the next operation meets whatever the last one left running.
        if self.dice.percent(70) {
            self.simulation.settle();
            self.simulation.wait(Duration::from_mins(5));
        }
        let has_faults = !self.faults.is_empty() && self.dice.percent(75);
        let stacks = match self.dice.number(1..=10) {
            1 => &STACKS[..],
            2 => &STACKS[1..],
            _ => &STACKS[..1],
        };
        let drafts: Vec<_> = stacks.iter().map(|stack| (*stack, self.draft(stack))).collect();
        self.arm(has_faults);
        let started: Vec<_> = drafts.into_iter().filter_map(|(stack, draft)| self.start(stack, draft)).collect();
        started.into_iter().for_each(|started| self.finish(started));
    }

    fn change_from_outside(&mut self, OutsideChange { name, apply }: OutsideChange, delay: Duration) {
        let (mut dice, shared) = (self.dice.fork(), Arc::clone(&self.shared));
        self.simulation.cloud().after(delay, move |cloud| {
            let (at, account) = (cloud.elapsed(), cloud.account.clone());
            let Some(subject) = apply(cloud, &mut dice) else { return };
            let mut shared = lock(&shared);
            shared.notes.push(Note { at, kind: NoteKind::Outsider, name, detail: subject.clone() });
            shared.intrusions.push(Intrusion { at, subject, account });
        });
    }

    fn arm(&mut self, has_faults: bool) {
        lock(&self.shared).injector.armed = if has_faults { self.faults.clone() } else { Vec::new() };
        if has_faults && self.dice.percent(15) {
            let (change, delay) = (self.dice.one_of(HARMLESS), self.dice.seconds(1..=90));
            self.change_from_outside(change, delay);
        }
        let mut cloud = self.simulation.cloud();
        cloud.script = holdfast_sim::Script::default();
        cloud.account.rds.failing_replicas.clear();
        cloud.settings.durations = self.durations;
        let reason = || "a scripted failure".to_owned();
        let name = match self.dice.number(1..=if has_faults { 16 } else { 40 }) {
            1 => {
                cloud.script.upgrades.push_back(Some(UpgradeFailure::Precheck(reason())));
                "an upgrade will fail its check"
            }
            2 => {
                cloud.script.upgrades.extend(std::iter::repeat_n(None, self.dice.number(0..=1)));
                cloud.script.upgrades.push_back(Some(UpgradeFailure::Late(reason())));
                "an upgrade will fail late"
            }
            3 => {
                cloud.script.failed_switchovers.push_back(reason());
                cloud.script.rejected_domain_changes.push_back(reason());
                "a switchover or a domain change will fail"
            }
            4..=6 if self.known.iter().any(|it| it.text("ServiceTimeout").is_some()) => {
                cloud.settings.durations = self.durations.with_upgrades_of(SLOW_UPGRADE);
                "upgrades will be slow"
            }
            7 if cloud.account.rds.standalones().any(|it| it.replication.is_some()) => {
                let rds = &mut cloud.account.rds;
                let replicas = rds.standalones().filter(|it| it.replication.is_some());
                rds.failing_replicas = self.dice.pick(replicas.map(|it| it.instance.id.clone())).into_iter().collect();
                "a replica will fail to follow an upgrade"
            }
            _ => return,
        };
        drop(cloud);
        self.note(NoteKind::Fault, name, "");
    }

    /// The stack's next template, or `None` to delete it.
    fn draft(&mut self, stack: &'static str) -> Option<Blueprint> {
        use StackStatus::{CreateComplete, CreateFailed, UpdateComplete, UpdateFailed, UpdateRollbackComplete};
        let status = self.status(stack);
        match status {
            Some(CreateComplete | CreateFailed | UpdateComplete | UpdateFailed | UpdateRollbackComplete)
                if !self.dice.percent(14) => {}
            Some(_) => return None,
            None => {}
        }
        let is_halted = status.is_some_and(is_halted);
        if is_halted && self.dice.percent(50) {
            self.note(NoteKind::Edit, "retry without a rollback", stack);
            return self.deployed.get(stack).cloned();
        }
        if let Some(fallback) =
            self.fallback.remove(stack).filter(|_| self.dice.percent(if is_halted { 60 } else { 30 }))
        {
            self.note(
                NoteKind::Edit,
                if is_halted { "go back to what worked" } else { "try the failed template again" },
                stack,
            );
            return Some(fallback);
        }
        let mut blueprint = self.deployed.get(stack).cloned().unwrap_or_default();
        for _ in 0..self.dice.one_of([1, 1, 1, 2, 2, 3]) {
            // The more databases a stack has, the less it wants another. A new stack has nothing to change yet.
            let chance_of_adding = [100, 12, 5].get(blueprint.databases.len()).copied().unwrap_or(0);
            let opens = self.dice.percent(chance_of_adding) || !self.deployed.contains_key(stack);
            let (dice, simulation, known) = (&mut self.dice, &mut self.simulation, &self.known);
            let mut editor = Editor { dice, simulation, stack, blueprint: &mut blueprint, known };
            if let Some(name) = editor.edit(if opens { FIRST_EDITS } else { CHANGES }) {
                self.note(NoteKind::Edit, name, stack);
            }
        }
        Some(blueprint)
    }

    fn status(&self, stack: &str) -> Option<StackStatus> {
        self.simulation.cloud().account.stack(stack).map(|stack| stack.status)
    }

    fn start(&mut self, stack: &'static str, blueprint: Option<Blueprint>) -> Option<Started> {
        let began = self.simulation.cloud().elapsed();
        let advice = blueprint.as_ref().map(|new| self.advice(stack, new)).unwrap_or_default();
        let stack_id = match &blueprint {
            Some(blueprint) => self.start_deployment(stack, blueprint),
            None => self.start_deletion(stack),
        }?;
        Some(Started { stack, stack_id, blueprint, advice, began })
    }

    /// `plan` does not read nested stacks, and does not know what a retry will send. So there only `check` is asked.
    fn advice(&mut self, stack: &str, new: &Blueprint) -> BTreeMap<Option<String>, Advice> {
        let can_be_planned = new.nested_stacks().is_empty() && !self.status(stack).is_some_and(is_halted);
        let old = self.deployed.get(stack).filter(|old| can_be_planned && old.nested_stacks().is_empty());
        let old = old.map(|old| old.template(None));
        let homes = new.nested_stacks().into_iter().map(Some).chain([None]);
        let advise = |home: Option<&str>| {
            (home.map(str::to_owned), commands::advice(&mut self.simulation, stack, old.as_ref(), &new.template(home)))
        };
        homes.map(advise).collect()
    }

    fn start_deployment(&mut self, stack: &'static str, blueprint: &Blueprint) -> Option<String> {
        let root = blueprint.template(None);
        let mut deployment =
            Deployment { on_failure: self.on_failure, ..Deployment::new(stack, commands::parse(&root)) };
        let how = match self.on_failure {
            OnFailure::RollBack => "deploy",
            OnFailure::DoNothing => "deploy without rollback",
            OnFailure::Delete => "deploy with OnFailure=DELETE",
        };
        self.note(NoteKind::Step, how, format!("{stack} {root}"));
        for home in blueprint.nested_stacks() {
            let template = blueprint.template(Some(home));
            self.note(NoteKind::Step, "nest", format!("{home} {template}"));
            deployment.nested_templates.insert(home.to_owned(), commands::parse(&template));
        }
        let is_update = self.deployed.contains_key(stack);
        match self.dice.number(1..=if is_update { 12 } else { 20 }) {
            1 => {
                deployment.fail_at_the_end = true;
                self.note(NoteKind::Fault, "another resource fails at the end", stack);
            }
            2 | 3 if is_update && self.on_failure != OnFailure::DoNothing => {
                let patience = self.durations.modify.as_secs() * self.dice.one_of([1, 4, 10]);
                deployment.cancel_after = Some(self.dice.seconds(1..=patience));
                self.note(NoteKind::Fault, "the update is cancelled", stack);
            }
            _ => {}
        }
        self.known.retain(|known| blueprint.databases.iter().all(|it| it.logical_id != known.logical_id));
        self.known.extend(blueprint.databases.iter().cloned());
        let started = self.simulation.start_deployment(deployment);
        started.map_err(|why| self.note(NoteKind::Step, "rejected by CloudFormation", why.to_string())).ok()
    }

    /// After `DELETE_FAILED`, the operator sometimes gives up on what failed.
    fn start_deletion(&mut self, stack: &'static str) -> Option<String> {
        let found = self.simulation.cloud().account.stack(stack)?.clone();
        let gives_up = found.status == StackStatus::DeleteFailed && self.dice.percent(70);
        let failed = found.resources.values().filter(|it| gives_up && it.status == ResourceStatus::DeleteFailed);
        let retain: Vec<_> = failed.map(|it| it.logical_id.as_str()).collect();
        self.note(NoteKind::Step, if gives_up { "delete, retaining what failed" } else { "delete" }, stack);
        self.simulation.start_deletion(stack, &retain).ok()
    }

    fn finish(&mut self, Started { stack, stack_id, blueprint, mut advice, began }: Started) {
        let status = self.simulation.wait_for(&stack_id).expect("the stack was just started");
        let cloud = self.simulation.cloud();
        for each in cloud.account.stacks.iter().filter(|it| *it.root.as_ref().unwrap_or(&it.id) == stack_id) {
            // A nested stack is named after its root and its logical id.
            let home = each.root.as_ref().and_then(|_| each.name.split('-').nth(1));
            let template = |blueprint: Option<&Blueprint>| blueprint.map_or(Value::Null, |it| it.template(home));
            let last = self.operations.iter().rfind(|it| it.stack_id == each.id);
            if last.and_then(|it| it.account.stack(&each.id)).is_some_and(|it| it.status == StackStatus::DeleteComplete)
            {
                continue;
            }
            self.operations.push(Operation {
                stack_id: each.id.clone(),
                root_id: stack_id.clone(),
                deletes_root: blueprint.is_none(),
                old: template(self.deployed.get(stack)),
                new: template(blueprint.as_ref()),
                advice: advice.remove(&home.map(str::to_owned)).unwrap_or_default(),
                began,
                ended: cloud.elapsed(),
                status,
                account: cloud.account.clone(),
            });
        }
        if status == StackStatus::DeleteComplete {
            self.deployed.remove(stack);
        }
        match blueprint {
            Some(blueprint) if is_halted(status) => {
                if let Some(worked) = self.deployed.insert(stack, blueprint) {
                    self.fallback.entry(stack).or_insert(worked);
                }
            }
            Some(blueprint) if matches!(status, StackStatus::CreateComplete | StackStatus::UpdateComplete) => {
                self.deployed.insert(stack, blueprint);
            }
            Some(blueprint) => drop(self.fallback.insert(stack, blueprint)),
            None => {}
        }
    }
}

/// Whether the stack failed, and was left as it was.
fn is_halted(status: StackStatus) -> bool {
    matches!(status, StackStatus::CreateFailed | StackStatus::UpdateFailed)
}

fn prepare(cloud: &mut Cloud, shared: Arc<Mutex<Shared>>) {
    let secret = json!({ "Name": SECRET_NAME, "SecretString": format!("{PASSWORD_MARK}-in-a-secret") });
    cloud.call(Service::SecretsManager, "CreateSecret", secret).expect("the account is empty");
    // So that some routes of PostgreSQL take two hops.
    cloud.account.rds.without_major_upgrades.insert("15.3".to_owned());
    cloud.intercept(move |call, account| {
        let mut shared = lock(&shared);
        let matters = call.service.holds_databases() || call.service == Service::S3;
        if matters && call.is_write() && matches!(call.caller, Caller::Function { .. }) {
            shared.moments.push(Moment { call: call.clone(), account: account.clone() });
        }
        let Some((fault, fate)) = shared.injector.strike(call) else { return Fate::Proceed };
        if let (Fate::Stale(lag), true) = (&fate, call.service.holds_databases()) {
            shared.stale_reads.push(StaleRead { call: call.clone(), lag: *lag });
        }
        let detail = format!("{}: {fate:?}", call.action);
        shared.notes.push(Note { at: call.at, kind: NoteKind::Fault, name: fault.name(), detail });
        fate
    });
}
