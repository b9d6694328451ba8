//! What RDS accepts of a cluster, and how it fails.

mod errors;
mod members;
mod restores;
mod settings;

use holdfast_sim::{Cluster, Instance};

use crate::orders::{Orders, members, merged};

const ROLE: &str = "arn:aws:iam::123456789012:role/monitoring";

impl Orders {
    pub(crate) fn cluster(&self) -> Cluster {
        self.simulation.cloud().account.rds.cluster("orders").unwrap().clone()
    }

    fn member(&self, name: &str) -> Instance {
        self.simulation.cloud().account.rds.instance(&format!("orders-{name}")).unwrap().clone()
    }
}
