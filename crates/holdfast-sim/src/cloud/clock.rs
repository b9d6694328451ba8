//! The virtual clock. It moves only when the scheduler finds every task waiting.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, SystemTime};

use aws_smithy_async::rt::sleep::{AsyncSleep, Sleep};
use aws_smithy_async::time::TimeSource;

/// When an alarm is due. The serial number orders alarms that are set for the same time.
type Alarm = (SystemTime, u64);

#[derive(Clone, Debug)]
pub(crate) struct Clock(Arc<Mutex<State>>);

#[derive(Debug)]
struct State {
    now: SystemTime,
    alarms: BTreeMap<Alarm, Waker>,
    serial: u64,
}

impl Clock {
    pub(crate) fn new(now: SystemTime) -> Self {
        Self(Arc::new(Mutex::new(State { now, alarms: BTreeMap::new(), serial: 0 })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn wait(&self, duration: Duration) -> Wait {
        let mut state = self.state();
        state.serial += 1;
        Wait { clock: self.clone(), alarm: (state.now + duration, state.serial) }
    }

    pub(crate) fn next_alarm(&self) -> Option<SystemTime> {
        self.state().alarms.first_key_value().map(|((at, _), _)| *at)
    }

    pub(crate) fn advance_to(&self, now: SystemTime) {
        let mut state = self.state();
        state.now = now;
        while let Some(alarm) = state.alarms.first_entry().filter(|alarm| alarm.key().0 <= now) {
            alarm.remove().wake();
        }
    }
}

impl TimeSource for Clock {
    fn now(&self) -> SystemTime {
        self.state().now
    }
}

impl AsyncSleep for Clock {
    fn sleep(&self, duration: Duration) -> Sleep {
        Sleep::new(self.wait(duration))
    }
}

/// A future that completes at a set time. Dropping it removes its alarm, so an unused timeout never moves the clock.
pub(crate) struct Wait {
    clock: Clock,
    alarm: Alarm,
}

impl Future for Wait {
    type Output = ();

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        let mut state = self.clock.state();
        if state.now >= self.alarm.0 {
            return Poll::Ready(());
        }
        state.alarms.insert(self.alarm, context.waker().clone());
        Poll::Pending
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        self.clock.state().alarms.remove(&self.alarm);
    }
}
