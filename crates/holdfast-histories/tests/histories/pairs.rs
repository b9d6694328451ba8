use std::num::NonZero;

use holdfast_histories::{Outcome, Tally};

const PAIRS: u64 = 400;

#[test]
fn plan_calls_no_loss_of_data_safe_and_seldom_raises_a_false_alarm() {
    let tally = Tally::run(0..PAIRS, std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN));
    assert!(tally.is_within_bounds(), "{tally}See one with: cargo run -p holdfast-histories -- pair SEED DIRECTORY");

    for (edit, outcome) in [
        ("change a property", Outcome::Fails),
        ("change a property", Outcome::Harmless),
        ("change a property", Outcome::Lost),
        ("change the items of a loop", Outcome::Harmless),
        ("remove a database", Outcome::OnlyInSnapshot),
        ("take a value from elsewhere", Outcome::Harmless),
    ] {
        assert!(tally.times(edit, outcome) > 0, "no pair shows {edit:?} as {outcome:?}:\n{tally}");
    }
}
