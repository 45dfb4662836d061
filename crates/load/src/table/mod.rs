//! Tables as the input and output of jobs.
