//! A shared handle to the cloud and the clock, which tasks and the SDK's HTTP client hold.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;
use std::time::Duration;

use super::Cloud;
use super::clock::{Clock, Wait};
use crate::settings::Settings;

#[derive(Clone)]
pub(crate) struct World {
    cloud: Arc<Mutex<Cloud>>,
    pub(crate) clock: Clock,
}

impl World {
    pub(crate) fn new(settings: Settings) -> Self {
        Self { clock: Clock::new(settings.start), cloud: Arc::new(Mutex::new(Cloud::new(settings))) }
    }

    /// Locks the cloud, and panics if it is locked already. Only one thread runs, so waiting would be a deadlock.
    pub(crate) fn cloud(&self) -> MutexGuard<'_, Cloud> {
        match self.cloud.try_lock() {
            Err(std::sync::TryLockError::WouldBlock) => panic!("drop the guard from `cloud()` before the next use"),
            Err(std::sync::TryLockError::Poisoned(poisoned)) => PoisonError::into_inner(poisoned),
            Ok(cloud) => cloud,
        }
    }

    pub(crate) fn wait(&self, duration: Duration) -> Wait {
        self.clock.wait(duration)
    }

    /// Waits until `look` returns a value. It is called again after each write, reply and scheduled change.
    pub(crate) async fn until<T>(&self, mut look: impl FnMut(&mut Cloud) -> Option<T>) -> T {
        std::future::poll_fn(|context| {
            let mut cloud = self.cloud();
            let found = look(&mut cloud);
            if found.is_none() {
                cloud.watchers.push(context.waker().clone());
            }
            found.map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("World")
    }
}
