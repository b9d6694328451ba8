//! Simulated AWS and CloudFormation on a virtual clock.
