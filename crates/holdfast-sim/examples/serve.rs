//! Serves the simulated RDS and OpenSearch on 127.0.0.1, on the wall clock, with durations of seconds.
//!
//!     cargo run -p holdfast-sim --example serve -- --port 4567
//!
//! The first line of output is the address. Without `--port`, any free port is taken. Each write is logged to stderr.

use std::error::Error;
use std::io::Write;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use holdfast_sim::{Cloud, Durations, Event, Settings};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;

/// Long enough for a caller to find a database busy.
const DURATION: Duration = Duration::from_secs(2);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let port = match arguments.as_slice() {
        [] => 0,
        [flag, port] if flag == "--port" => port.parse().map_err(|_| "--port takes a number from 0 to 65535")?,
        _ => return Err("usage: serve [--port N]".into()),
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    writeln!(std::io::stdout(), "http://{}", listener.local_addr()?)?;
    let settings = Settings { start: SystemTime::now(), durations: Durations::all(DURATION), ..Settings::default() };
    let cloud = Arc::new(Mutex::new(Cloud::new(settings)));
    loop {
        let (stream, _) = listener.accept().await?;
        let cloud = cloud.clone();
        let service = service_fn(move |request| answer(cloud.clone(), request));
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

async fn answer(cloud: Arc<Mutex<Cloud>>, request: Request<Incoming>) -> Result<Response<String>, hyper::Error> {
    let (head, body) = request.into_parts();
    let request = Request::from_parts(head, body.collect().await?.to_bytes().to_vec());
    let mut cloud = cloud.lock().unwrap_or_else(PoisonError::into_inner);
    cloud.advance_to(SystemTime::now());
    let response = cloud.serve(&request);
    for entry in std::mem::take(&mut cloud.record).timeline {
        if let Event::Write { action, subject, error, .. } = entry.event {
            let _ = writeln!(std::io::stderr(), "{action} {subject:?} {}", error.map_or("ok", |error| error.code));
        }
    }
    Ok(response)
}
