//! Runs futures on one thread, in the order in which they were woken.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Wake, Waker};

use futures_util::future::LocalBoxFuture;

/// The id of the future that `Simulation::run` awaits. The simulation polls it, and all others are polled here.
const FOREGROUND: u64 = 0;

#[derive(Clone, Default)]
struct Woken(Arc<Mutex<VecDeque<u64>>>);

impl Woken {
    fn queue(&self) -> MutexGuard<'_, VecDeque<u64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct TaskWaker {
    task: u64,
    woken: Woken,
}

impl Wake for TaskWaker {
    fn wake(self: Arc<Self>) {
        self.woken.queue().push_back(self.task);
    }
}

pub(crate) enum Turn {
    Background,
    Foreground,
    /// Every task waits.
    Idle,
}

#[derive(Default)]
pub(crate) struct Tasks {
    running: BTreeMap<u64, (LocalBoxFuture<'static, ()>, Waker)>,
    woken: Woken,
    spawned: u64,
}

impl Tasks {
    /// Queues the task for its first poll, and gives the waker that queues it again.
    fn ready_waker(&self, task: u64) -> Waker {
        self.woken.queue().push_back(task);
        Arc::new(TaskWaker { task, woken: self.woken.clone() }).into()
    }

    pub(crate) fn foreground_waker(&self) -> Waker {
        self.ready_waker(FOREGROUND)
    }

    pub(crate) fn spawn(&mut self, task: impl Future<Output = ()> + 'static) {
        self.spawned += 1;
        // Inside a Tokio runtime, the SDK's locks use up Tokio's cooperative budget and then yield to its scheduler.
        // That never runs while this one does, so the budget is turned off.
        let task = Box::pin(tokio::task::coop::unconstrained(task));
        self.running.insert(self.spawned, (task, self.ready_waker(self.spawned)));
    }

    pub(crate) fn take_turn(&mut self) -> Turn {
        let Some(id) = self.woken.queue().pop_front() else { return Turn::Idle };
        if id == FOREGROUND {
            return Turn::Foreground;
        }
        if let Some((task, waker)) = self.running.get_mut(&id)
            && task.as_mut().poll(&mut Context::from_waker(waker)).is_ready()
        {
            self.running.remove(&id);
        }
        Turn::Background
    }
}
