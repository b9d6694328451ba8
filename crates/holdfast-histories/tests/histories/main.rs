//! The seeded histories, the bugs that the checker must catch, and the bugs that it has caught.

mod pairs;
mod planted;
mod regressions;
mod seeds;
mod tampering;
