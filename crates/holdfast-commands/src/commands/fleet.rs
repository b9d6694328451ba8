//! `fleet`: every database of an account, with its end of support, its surcharge and its route, the most urgent first.

mod assess;
mod region;
mod report;

use std::cmp::Reverse;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use holdfast_aws::Aws;
use jiff::civil::Date;

use self::region::Region;
pub use self::report::{Database, Kind, Maintenance, Report, Unread};
pub use crate::resources::support::TABLE_DATE;
pub use crate::resources::support::prices::Surcharge;

/// Reads the Regions side by side, and tells `progress` each one's name and number of databases as it is done.
/// It only reads. A call that fails is named in the report, and leaves unknown what it would have told.
pub async fn fleet(regions: &[Aws], today: Date, mut progress: impl FnMut(&str, usize)) -> Report {
    let mut report = Report {
        date: today,
        table_date: TABLE_DATE,
        regions: regions.iter().map(region::name).collect(),
        databases: Vec::new(),
        unread: Vec::new(),
    };
    let mut reading: FuturesUnordered<_> = regions.iter().map(Region::read).collect();
    while let Some(region) = reading.next().await {
        progress(&region.name, region.databases.len());
        report.databases.extend(assess::all(&region, today));
        report.unread.extend(region.unread);
    }
    report.databases.sort_by_cached_key(|it| {
        let cost = Reverse((it.surcharge_now, it.surcharge_later));
        (it.deadline().unwrap_or(Date::MAX), cost, it.region.clone(), it.name.clone(), it.kind)
    });
    report.unread.sort();
    report
}
