//! CloudFormation's custom resource protocol around the step.
