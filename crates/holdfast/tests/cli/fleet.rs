//! `holdfast fleet`.

use std::collections::BTreeMap;
use std::net::TcpListener;
use std::process::Output;
use std::time::SystemTime;

use holdfast_aws::Aws;
use holdfast_commands::fleet::{self, Database, Report, Surcharge};
use holdfast_sim::{ApiError, Caller, Fate, Maintenance, RateLimit, Service, Settings, Simulation};
use jiff::Timestamp;
use jiff::civil::date;
use serde_json::{Value, json};

use crate::served;
use crate::shop::Shop;

const TODAY: &str = "2026-12-01";
const STACK: &str = "
Resources:
  Orders:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: orders
      Engine: aurora-postgresql
      EngineVersion: '14.9'
      MasterUsername: app
      ManageMasterUserPassword: true
      Instances:
        - { Name: a, DBInstanceClass: db.r6g.large }
        - { Name: b, DBInstanceClass: db.r6g.xlarge }
  Logs:
    Type: AWS::OpenSearchService::Domain
    Properties:
      DomainName: logs
      EngineVersion: Elasticsearch_7.4
      EBSOptions: { EBSEnabled: true, VolumeSize: 10 }
";

fn noon(day: &str) -> SystemTime {
    let time: Timestamp = format!("{day}T12:00Z").parse().unwrap();
    SystemTime::UNIX_EPOCH + time.as_duration().unsigned_abs()
}

fn instance(name: &str, engine: &str, version: &str) -> Value {
    json!({
        "DBInstanceIdentifier": name, "Engine": engine, "EngineVersion": version, "DBInstanceClass": "db.m6g.large",
        "AllocatedStorage": 100, "MasterUsername": "app", "MasterUserPassword": "password",
    })
}

fn domain(name: &str, version: &str) -> Value {
    json!({ "DomainName": name, "EngineVersion": version, "EBSOptions": { "EBSEnabled": true, "VolumeSize": 10 } })
}

/// A Holdfast cluster and a native domain in a stack, and six databases that were made by hand.
fn mixed_account() -> Shop {
    let mut shop = Shop::with(STACK);
    let (mut billing, mut blog) = (instance("billing", "mysql", "8.0.39"), instance("dec-1", "postgres", "15"));
    billing["MultiAZ"] = true.into();
    blog["EngineLifecycleSupport"] = "open-source-rds-extended-support-disabled".into();
    for instance in [billing, blog, instance("wiki", "mariadb", "10.6"), instance("users", "postgres", "17")] {
        shop.meddle(Service::Rds, "CreateDBInstance", instance);
    }
    let mut search = domain("search", "OpenSearch_2.19");
    search["ClusterConfig"] = json!({
        "InstanceType": "r6g.xlarge.search", "InstanceCount": 2,
        "DedicatedMasterEnabled": true, "DedicatedMasterType": "m6g.large.search", "DedicatedMasterCount": 3,
    });
    for domain in [search, domain("traces", "OpenSearch_3.3")] {
        shop.meddle(Service::OpenSearch, "CreateDomain", domain);
    }
    {
        let account = &mut shop.simulation.cloud().account;
        let optional = Maintenance { action: "os-upgrade".into(), ..Maintenance::default() };
        let required = Maintenance {
            action: "system-update".into(),
            description: "=New \"OS\", | <b>now</b>\u{9b}2J".into(),
            auto_applied_after: Some(noon("2027-01-10")),
            forced: Some(noon("2027-02-10")),
        };
        let member = account.rds.instances().find(|it| it.id == "orders-b").unwrap().arn();
        account.rds.maintenance.insert(member, vec![optional, required]);
        account.domains.get_mut("search").unwrap().software_update_due = Some(noon("2027-01-05"));
    }
    shop
}

fn report(simulation: &mut Simulation) -> Report {
    let regions = [Aws::new(simulation.sdk_config())];
    simulation.run(fleet::fleet(&regions, TODAY.parse().unwrap(), |_, _| {}))
}

fn named<'r>(report: &'r Report, name: &str) -> &'r Database {
    report.databases.iter().find(|database| database.name == name).unwrap()
}

fn run(shop: &Shop, arguments: &[&str]) -> Output {
    served::holdfast(&shop.simulation, &[&["fleet", "--on", TODAY], arguments].concat(), |_| {})
}

fn dollars(amount: u64) -> Surcharge {
    Surcharge::Dollars { least: amount, most: amount }
}

#[test]
fn a_mixed_account_is_listed_with_the_most_urgent_first() {
    let mut shop = mixed_account();
    let report = report(&mut shop.simulation);
    let names: Vec<_> = report.databases.iter().map(|database| database.name.as_str()).collect();
    assert_eq!(names, ["logs", "billing", "wiki", "search", "orders", "dec-1", "users", "traces"]);
    // Two vCPUs and their standby; six vCPUs; 28 normalized instances.
    assert_eq!(named(&report, "billing").surcharge_now, dollars(292));
    assert_eq!(named(&report, "orders").surcharge_later, dollars(438));
    assert_eq!(named(&report, "search").surcharge_later, dollars(133));

    for format in ["text", "markdown", "json", "csv"] {
        let output = run(&shop, &["--format", format, "--within", "90d"]);
        assert_eq!(String::from_utf8_lossy(&output.stderr), "Reading 1 Region\nus-east-1: 8 databases\n");
        insta::assert_snapshot!(format, String::from_utf8(output.stdout).unwrap());
    }
}

#[test]
fn within_fails_from_the_last_day_of_support_on() {
    let mut shop = Shop::with("Resources: { Topic: { Type: AWS::SNS::Topic } }");
    assert_eq!(String::from_utf8_lossy(&run(&shop, &[]).stdout), "0 databases in us-east-1.\n");
    shop.meddle(Service::Rds, "CreateDBInstance", instance("wiki", "mariadb", "10.6"));
    assert_eq!(run(&shop, &[]).status.code(), Some(0));
    for (time, status) in [("29d", 0), ("30d", 1), ("1y", 1), ("6m", 2), ("90", 2), ("1d ago", 2), ("19000y", 2)] {
        let output = run(&shop, &["--within", time]);
        assert_eq!(output.status.code(), Some(status), "{time}: {output:?}");
    }
}

#[test]
fn each_region_is_read_once_and_has_its_own_price() {
    let mut shop = Shop::with("Resources: { Topic: { Type: AWS::SNS::Topic } }");
    shop.meddle(Service::Rds, "CreateDBInstance", instance("billing", "mysql", "8.0.39"));
    // The simulator gives every Region the same answers.
    let output = run(&shop, &["--region", "sa-east-1,us-east-1", "--format", "json"]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let prices =
        report["databases"].as_array().unwrap().iter().map(|it| json!([it["region"], it["surchargeNow"]["most"]]));
    assert_eq!(prices.collect::<Value>(), json!([["sa-east-1", 307], ["us-east-1", 146]]));
}

#[test]
fn a_denied_call_is_named_and_the_rest_is_still_shown() {
    let mut shop = mixed_account();
    shop.simulation.cloud().account.rds.moved_ends_of_support.insert("mysql8.0".into(), "2027-07-31".into());
    let whole = report(&mut shop.simulation);
    assert_eq!(named(&whole, "billing").support_ends, Some(date(2027, 7, 31)));
    assert_eq!(named(&whole, "billing").surcharge_now, Surcharge::NONE);

    let mut without = |action: &'static str| {
        shop.simulation.cloud().intercept(move |call, _| {
            if call.action == action { Fate::Fail(ApiError::access_denied(action)) } else { Fate::Proceed }
        });
        let report = report(&mut shop.simulation);
        assert_eq!(Vec::from_iter(report.unread.iter().map(|it| &it.calls[..])), [[action]]);
        report
    };
    assert_eq!(named(&without("DescribeDBMajorEngineVersions"), "billing").support_ends, Some(date(2026, 7, 31)));
    assert_eq!(named(&without("DescribeDBInstances"), "orders").surcharge_later, Surcharge::Unknown);
    assert_eq!(named(&without("DescribeDBClusters"), "orders-a").support_ends, Some(date(2027, 2, 28)));
    assert_eq!(named(&without("DescribeDBEngineVersions"), "orders").route, None);
    assert_eq!(named(&without("DescribePendingMaintenanceActions"), "orders").maintenance, []);
    assert_eq!(without("ListDomainNames").databases.len(), 5);
    assert_eq!(named(&without("DescribeDomains"), "logs").surcharge_now, Surcharge::Unknown);
    assert_eq!(named(&without("GetCompatibleVersions"), "logs").route, None);
    assert_eq!(named(&without("ListTags"), "logs").surcharge_now, Surcharge::InstancePrice);

    shop.simulation.cloud().intercept(|_, _| Fate::Fail(ApiError::new("InvalidClientTokenId", "Not here.")));
    let unread = report(&mut shop.simulation).unread;
    let calls = "DescribeDBClusters, DescribeDBInstances, DescribePendingMaintenanceActions, ListDomainNames";
    let wanted = format!("us-east-1: {calls} failed with InvalidClientTokenId: Not here.");
    assert_eq!(Vec::from_iter(unread.iter().map(ToString::to_string)), [wanted]);
}

#[test]
fn a_broken_connection_is_named_with_its_endpoint_and_fails_the_command() {
    let shop = Shop::with(STACK);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let variables = [("AWS_ENDPOINT_URL_OPENSEARCH", endpoint.as_str()), ("AWS_MAX_ATTEMPTS", "1")];
    let (output, _) = served::holdfast_with(&shop.simulation, &["fleet"], &variables, |_| {});
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.status.code(), Some(2));
    assert!(stdout.contains("shop/Orders (Holdfast)") && stdout.contains("The list is incomplete."), "{stdout}");
    let wanted = format!("us-east-1: ListDomainNames failed with NoAnswer: the connection to {endpoint} failed: ");
    assert!(stderr.contains(&wanted), "{stderr}");
}

#[test]
fn a_large_account_is_read_whole_under_throttling_without_a_call_for_each_version() {
    let mut simulation = holdfast::simulation::with_provider(Settings::default());
    for number in 0..100 {
        let (name, mut cloud) = (format!("db-{number}"), simulation.cloud());
        cloud.call(Service::OpenSearch, "CreateDomain", domain(&name, "OpenSearch_2.9")).unwrap();
        let version = ["13", "14", "15"][number % 3];
        cloud.call(Service::Rds, "CreateDBInstance", instance(&name, "postgres", version)).unwrap();
    }
    simulation.settle();
    let limit = RateLimit { per_second: 10.0, burst: 40.0 };
    simulation.cloud().throttle([(Service::Rds, limit), (Service::OpenSearch, limit)]);
    let report = report(&mut simulation);
    assert_eq!((report.databases.len(), &report.unread[..]), (200, &[][..]));

    let (cloud, mut first_pages) = (simulation.cloud(), BTreeMap::new());
    for served in cloud.record.calls.iter().filter(|it| it.call.caller == Caller::Client && it.error.is_none()) {
        *first_pages.entry(served.call.action.as_str()).or_insert(0) +=
            usize::from(served.call.parameters["Marker"].is_null());
    }
    let wanted = [
        ("DescribeDBClusters", 1),
        ("DescribeDBEngineVersions", 1),
        ("DescribeDBInstances", 1),
        ("DescribeDBMajorEngineVersions", 1),
        ("DescribeDomains", 20),
        ("DescribePendingMaintenanceActions", 1),
        ("GetCompatibleVersions", 1),
        ("ListDomainNames", 1),
        ("ListTags", 100),
    ];
    assert_eq!(first_pages, wanted.into());
}
