use holdfast_sim::{STATE_MACHINE_ARN, Service, Settings, Simulation};
use serde_json::{Value, json};

fn with_function(function: fn(Value) -> Result<Value, String>) -> Simulation {
    Simulation::new(Settings::default(), |_| move |event| async move { function(event) })
}

fn start(simulation: &Simulation, input: &str) -> Result<Value, &'static str> {
    let call = json!({ "stateMachineArn": STATE_MACHINE_ARN, "name": "one", "input": input });
    simulation.cloud().call(Service::StepFunctions, "StartExecution", call).map_err(|error| error.code)
}

/// The execution once it has ended, and how many seconds that took.
fn run(function: fn(Value) -> Result<Value, String>) -> (Value, u64) {
    let mut simulation = with_function(function);
    let started = start(&simulation, "{}").unwrap();
    simulation.settle();
    let mut cloud = simulation.cloud();
    (cloud.call(Service::StepFunctions, "DescribeExecution", started).unwrap(), cloud.elapsed().as_secs())
}

#[test]
fn a_name_can_be_reused_only_with_the_same_input_while_it_runs() {
    let mut simulation = with_function(|_| Ok(json!({ "done": true })));
    assert_eq!(start(&simulation, "{}").unwrap(), start(&simulation, "{}").unwrap());
    assert_eq!(start(&simulation, "[]"), Err("ExecutionAlreadyExists"));
    simulation.settle();
    assert_eq!(start(&simulation, "{}"), Err("ExecutionAlreadyExists"));
}

#[test]
fn after_six_retries_the_function_is_told_of_the_error() {
    let (execution, seconds) = run(|event| event.get("error").map(|_| json!({ "done": true })).ok_or("boom".into()));
    assert_eq!((execution["status"].as_str(), seconds), (Some("SUCCEEDED"), 5 + 10 + 20 + 40 + 80 + 160));
}

#[test]
fn the_history_holds_some_2700_rounds() {
    let (execution, seconds) = run(|_| Ok(json!({ "done": false, "waitSeconds": 1 })));
    assert_eq!((execution["status"].as_str(), seconds), (Some("FAILED"), 2777));
}

#[test]
fn an_execution_times_out_after_38_hours() {
    let (execution, seconds) = run(|_| Ok(json!({ "done": false, "waitSeconds": 7000 })));
    assert_eq!((execution["status"].as_str(), seconds), (Some("TIMED_OUT"), 38 * 3600));
}
