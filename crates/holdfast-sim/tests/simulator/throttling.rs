use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use holdfast_sim::{Deployment, RateLimit, SERVICE_TOKEN, Service, Settings, Simulation};
use holdfast_template::Template;
use serde_json::{Value, json};

#[test]
fn a_bucket_gives_its_burst_and_then_its_rate_and_saves_no_more_than_its_burst() {
    let invocations = Rc::new(Cell::new(0));
    let counter = Rc::clone(&invocations);
    let mut simulation = Simulation::new(Settings::default(), |_| {
        move |_| {
            counter.set(counter.get() + 1);
            async { Ok::<_, String>(Value::Null) }
        }
    });
    simulation.cloud().throttle([(Service::Lambda, RateLimit { per_second: 2.0, burst: 5.0 })]);

    // Each stack invokes the function nine times at once, a second after it starts.
    let resource = json!({ "Type": "Custom::Thing", "Properties": { "ServiceToken": SERVICE_TOKEN } });
    let resources: Value = (0..9).map(|number| (format!("Thing{number}"), resource.clone())).collect();
    let template = Template::parse(&json!({ "Resources": resources }).to_string()).unwrap();
    let let_through = [("first", 0), ("second", 0), ("third", 30)].map(|(stack, rest)| {
        simulation.wait(Duration::from_secs(rest));
        simulation.start_deployment(Deployment::new(stack, template.clone())).unwrap();
        simulation.wait(Duration::from_millis(1100));
        invocations.take()
    });
    assert_eq!(let_through, [5, 2, 5]);
}
