//! Plays the history that a seed gives.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use aws_types::SdkConfig;
use holdfast_sim::{
    Caller, Cloud, Deployment, Durations, Fate, ResourceStatus, Service, Settings, Simulation, StackStatus,
    UpgradeFailure,
};
use holdfast_template::Template;
use serde_json::{Value, json};

use crate::blueprint::{Blueprint, Database};
use crate::check::{self, Violation};
use crate::commands::{self, Advice};
use crate::dice::Dice;
use crate::edit::{CHANGES, Desk, OPENINGS, PASSWORD_MARK, SECRET_NAME};
use crate::evidence::{Evidence, Moment, Note, Operation, Sort};
use crate::faults::{Fault, Saboteur};
use crate::log::Log;
use crate::outsider::{DISRUPTIVE, HARMLESS, Meddling};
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
        let leftovers = commands::leftovers(&mut player.simulation, &STACKS);
        let (mut cloud, mut stage) = (player.simulation.cloud(), lock(&player.stage));
        Self(Evidence {
            operations: player.operations,
            moments: std::mem::take(&mut stage.moments),
            notes: std::mem::take(&mut stage.notes),
            record: std::mem::take(&mut cloud.record),
            log: log.take(),
            account: cloud.account.clone(),
            leftovers,
        })
    }

    /// Empty if the promise was kept.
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
struct Stage {
    saboteur: Saboteur,
    moments: Vec<Moment>,
    notes: Vec<Note>,
}

fn lock(stage: &Mutex<Stage>) -> MutexGuard<'_, Stage> {
    stage.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Player {
    dice: Dice,
    simulation: Simulation,
    stage: Arc<Mutex<Stage>>,
    /// The faults of this history. Each has only some, so that one sort does not hide what another would find.
    faults: Vec<Fault>,
    durations: Durations,
    /// By stack.
    deployed: BTreeMap<&'static str, Blueprint>,
    /// What last failed to deploy, by stack.
    failed: BTreeMap<&'static str, Blueprint>,
    known: Vec<Database>,
    operations: Vec<Operation>,
}

/// An operation under way. `blueprint` is `None` for a deletion.
struct Started {
    stack: &'static str,
    stack_id: String,
    blueprint: Option<Blueprint>,
    advice: Advice,
    began: Duration,
}

impl Player {
    fn new(seed: u64, start: impl FnOnce(&SdkConfig) -> Function) -> Self {
        let mut dice = Dice::new(seed);
        let share = dice.one_of([0, 20, 40, 80]);
        let faults: Vec<_> = Fault::ALL.into_iter().filter(|_| dice.percent(share)).collect();
        // AWS is quick, because each poll costs the same however little it finds. It is still on either side of the
        // 30 s for which a read may be stale.
        let usual = Durations::all(Duration::from_secs(dice.one_of([4, 4, 10, 20, 40])));
        let durations = Durations { call: Duration::ZERO, ..usual };
        let stale_reads = faults.contains(&Fault::StaleRead);
        let simulation = Simulation::new(Settings { seed, durations, stale_reads, ..Settings::default() }, start);
        let stage = Stage { saboteur: Saboteur::new(dice.fork()), moments: Vec::new(), notes: Vec::new() };
        let stage = Arc::new(Mutex::new(stage));
        prepare(&mut simulation.cloud(), Arc::clone(&stage));
        let (deployed, failed, known, operations) = Default::default();
        Self { dice, simulation, stage, faults, durations, deployed, failed, known, operations }
    }

    fn note(&self, sort: Sort, name: &'static str, detail: impl Into<String>) {
        let at = self.simulation.cloud().elapsed();
        lock(&self.stage).notes.push(Note { at, sort, name, detail: detail.into() });
    }

    fn take_step(&mut self) {
        // The checker tells operations apart by their times.
        self.simulation.wait(Duration::from_secs(1));
        if self.dice.percent(25) {
            let meddling =
                if self.dice.percent(70) { self.dice.one_of(DISRUPTIVE) } else { self.dice.one_of(HARMLESS) };
            self.meddle(meddling, Duration::ZERO);
            self.simulation.wait(Duration::from_secs(1));
        }
        // Otherwise the next operation meets whatever the last one left running.
        if self.dice.percent(70) {
            self.simulation.settle();
            self.simulation.wait(Duration::from_mins(5));
        }
        let is_stormy = !self.faults.is_empty() && self.dice.percent(75);
        let stacks = match self.dice.number(1..=10) {
            1 => &STACKS[..],
            2 => &STACKS[1..],
            _ => &STACKS[..1],
        };
        let drafts: Vec<_> = stacks.iter().map(|stack| (*stack, self.draft(stack))).collect();
        self.arm(is_stormy);
        let started: Vec<_> = drafts.into_iter().filter_map(|(stack, draft)| self.start(stack, draft)).collect();
        started.into_iter().for_each(|started| self.finish(started));
    }

    fn meddle(&mut self, Meddling { name, apply }: Meddling, delay: Duration) {
        let (mut dice, stage) = (self.dice.fork(), Arc::clone(&self.stage));
        self.simulation.cloud().after(delay, move |cloud| {
            let note = Note { at: cloud.elapsed(), sort: Sort::Outsider, name, detail: String::new() };
            lock(&stage).notes.extend(apply(cloud, &mut dice).map(|()| note));
        });
    }

    fn arm(&mut self, is_stormy: bool) {
        lock(&self.stage).saboteur.armed = if is_stormy { self.faults.clone() } else { Vec::new() };
        if is_stormy && self.dice.percent(15) {
            let (meddling, delay) = (self.dice.one_of(HARMLESS), self.dice.seconds(1..=90));
            self.meddle(meddling, delay);
        }
        let mut cloud = self.simulation.cloud();
        cloud.script = holdfast_sim::Script::default();
        cloud.settings.durations = self.durations;
        let reason = || "a scripted failure".to_owned();
        let name = match self.dice.number(1..=if is_stormy { 16 } else { 40 }) {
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
            _ => return,
        };
        drop(cloud);
        self.note(Sort::Fault, name, "");
    }

    /// The stack's next template, or `None` to delete it.
    fn draft(&mut self, stack: &'static str) -> Option<Blueprint> {
        use StackStatus::{CreateComplete, UpdateComplete, UpdateRollbackComplete};
        match self.simulation.cloud().account.stack(stack).map(|stack| stack.status) {
            Some(CreateComplete | UpdateComplete | UpdateRollbackComplete) if !self.dice.percent(14) => {}
            Some(_) => return None,
            None => {}
        }
        if let Some(failed) = self.failed.remove(stack).filter(|_| self.dice.percent(30)) {
            self.note(Sort::Edit, "try the failed template again", stack);
            return Some(failed);
        }
        let mut blueprint = self.deployed.get(stack).cloned().unwrap_or_default();
        for _ in 0..self.dice.one_of([1, 1, 1, 2, 2, 3]) {
            // The more databases a stack has, the less it wants another. A new stack has nothing to change yet.
            let appetite = [100, 12, 5].get(blueprint.databases.len()).copied().unwrap_or(0);
            let opens = self.dice.percent(appetite) || !self.deployed.contains_key(stack);
            let (dice, simulation, known) = (&mut self.dice, &mut self.simulation, &self.known);
            let mut desk = Desk { dice, simulation, stack, blueprint: &mut blueprint, known };
            if let Some(name) = desk.edit(if opens { OPENINGS } else { CHANGES }) {
                self.note(Sort::Edit, name, stack);
            }
        }
        Some(blueprint)
    }

    fn start(&mut self, stack: &'static str, blueprint: Option<Blueprint>) -> Option<Started> {
        let began = self.simulation.cloud().elapsed();
        let old = self.deployed.get(stack).map(Blueprint::template);
        let advice =
            blueprint.as_ref().map(|new| commands::advice(&mut self.simulation, stack, old.as_ref(), &new.template()));
        let stack_id = match &blueprint {
            Some(blueprint) => self.start_deployment(stack, blueprint),
            None => self.start_deletion(stack),
        }?;
        Some(Started { stack, stack_id, blueprint, advice: advice.unwrap_or_default(), began })
    }

    fn start_deployment(&mut self, stack: &'static str, blueprint: &Blueprint) -> Option<String> {
        let text = blueprint.template().to_string();
        let mut deployment = Deployment::new(stack, Template::parse(&text).expect("a blueprint gives a template"));
        self.note(Sort::Step, "deploy", format!("{stack} {text}"));
        let is_update = self.deployed.contains_key(stack);
        match self.dice.number(1..=if is_update { 12 } else { 20 }) {
            1 => {
                deployment.fail_at_the_end = true;
                self.note(Sort::Fault, "another resource fails at the end", stack);
            }
            2 | 3 if is_update => {
                let patience = self.durations.modify.as_secs() * self.dice.one_of([1, 4, 10]);
                deployment.cancel_after = Some(self.dice.seconds(1..=patience));
                self.note(Sort::Fault, "the update is cancelled", stack);
            }
            _ => {}
        }
        self.known.retain(|known| blueprint.databases.iter().all(|it| it.logical_id != known.logical_id));
        self.known.extend(blueprint.databases.iter().cloned());
        let started = self.simulation.start_deployment(deployment);
        started.map_err(|why| self.note(Sort::Step, "rejected by CloudFormation", why.to_string())).ok()
    }

    /// After `DELETE_FAILED`, the operator sometimes gives up on what failed.
    fn start_deletion(&mut self, stack: &'static str) -> Option<String> {
        let found = self.simulation.cloud().account.stack(stack)?.clone();
        let gives_up = found.status == StackStatus::DeleteFailed && self.dice.percent(70);
        let failed = found.resources.values().filter(|it| gives_up && it.status == ResourceStatus::DeleteFailed);
        let retain: Vec<_> = failed.map(|it| it.logical_id.as_str()).collect();
        self.note(Sort::Step, if gives_up { "delete, retaining what failed" } else { "delete" }, stack);
        self.simulation.start_deletion(stack, &retain).ok()
    }

    fn finish(&mut self, Started { stack, stack_id, blueprint, advice, began }: Started) {
        let status = self.simulation.wait_for(&stack_id).expect("the stack was just started");
        let template = |blueprint: Option<&Blueprint>| blueprint.map_or(Value::Null, Blueprint::template);
        let (old, new) = (template(self.deployed.get(stack)), template(blueprint.as_ref()));
        let cloud = self.simulation.cloud();
        let (ended, account) = (cloud.elapsed(), cloud.account.clone());
        self.operations.push(Operation { stack_id, old, new, advice, began, ended, status, account });
        match (blueprint, status.is_success()) {
            (Some(blueprint), true) => self.deployed.insert(stack, blueprint),
            (Some(blueprint), false) => self.failed.insert(stack, blueprint),
            (None, true) => self.deployed.remove(stack),
            (None, false) => None,
        };
    }
}

fn prepare(cloud: &mut Cloud, stage: Arc<Mutex<Stage>>) {
    let secret = json!({ "Name": SECRET_NAME, "SecretString": format!("{PASSWORD_MARK}-in-a-secret") });
    cloud.call(Service::SecretsManager, "CreateSecret", secret).expect("the account is empty");
    cloud.intercept(move |call, account| {
        let mut stage = lock(&stage);
        let matters = call.service.holds_databases() || call.service == Service::S3;
        if matters && call.is_write() && matches!(call.caller, Caller::Function { .. }) {
            stage.moments.push(Moment { call: call.clone(), account: account.clone() });
        }
        let Some((fault, fate)) = stage.saboteur.strike(call) else { return Fate::Proceed };
        let detail = format!("{}: {fate:?}", call.action);
        stage.notes.push(Note { at: call.at, sort: Sort::Fault, name: fault.name(), detail });
        fate
    });
}
