//! Running users' jars.
