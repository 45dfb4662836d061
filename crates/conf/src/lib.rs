//! Hadoop's configuration, as its files and command lines give it.
//!
//! A [`Configuration`] is built in layers, each above the last:
//!
//! 1. a few built-in defaults;
//! 2. the `*-site.xml` files in `HADOOP_CONF_DIR` ([`Configuration::load`]);
//! 3. more files, such as those named by `-conf` ([`Configuration::add_resource`]);
//! 4. values set by the program or by `-D` ([`Configuration::set`], [`GenericOptions`]).
//!
//! ```
//! use howdah_conf::{Configuration, GenericOptions};
//!
//! let mut conf = Configuration::default();
//! let args = ["-Dmapred.reduce.tasks=${parts}", "-D", "parts=3", "in", "out"].map(String::from);
//! assert_eq!(GenericOptions::parse(&mut conf, &args)?, ["in", "out"]);
//! assert_eq!(conf.get_int("mapreduce.job.reduces", 1)?, 3);
//! # Ok::<(), howdah_conf::Error>(())
//! ```

mod configuration;
mod defaults;
mod error;
mod expansion;
mod home;
mod old_names;
mod options;
mod resource;
mod secrets;
mod shipped;
mod uri;
mod values;

pub use configuration::Configuration;
pub use error::{Error, Result};
pub use expansion::{hadoop_user_name, user_name};
pub use home::Home;
pub use old_names::{current_name, old_names};
pub use options::GenericOptions;
pub use secrets::redact_url;
pub use shipped::ShippedFile;
pub use uri::Uri;
