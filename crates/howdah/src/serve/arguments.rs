//! The options of `howdah serve`. Each stands for a setting.

use std::net::IpAddr;

use clap::Parser;
use howdah_conf::{Configuration, Home};
use howdah_mapreduce::{Error, Result};
use howdah_server::{Options, Service};

#[derive(Parser, Default)]
#[command(after_help = "Example:\n  howdah serve --background --pick-ports --json")]
pub struct Arguments {
    /// Return once the server answers, and leave it running, as start-hbase.sh does
    #[arg(long)]
    pub background: bool,
    /// Stop this home's servers, as stop-hbase.sh does
    #[arg(long, exclusive = true)]
    pub stop: bool,
    /// Print the pid, the host and the ports as a line of JSON
    #[arg(long)]
    pub json: bool,
    /// Pick a free port for each service that is not given one here
    #[arg(long)]
    pub pick_ports: bool,
    /// [default: 2181]
    #[arg(long, value_name = "PORT")]
    pub zookeeper_port: Option<u16>,
    /// [default: 16000]
    #[arg(long, value_name = "PORT")]
    pub master_port: Option<u16>,
    /// [default: 16020]
    #[arg(long, value_name = "PORT")]
    pub regionserver_port: Option<u16>,
    /// -1 turns Thrift off [default: 9090]
    #[arg(long, value_name = "PORT", allow_negative_numbers = true)]
    pub thrift_port: Option<i32>,
    /// -1 turns the status page off [default: 16010]
    #[arg(long, value_name = "PORT", allow_negative_numbers = true)]
    pub status_port: Option<i32>,
    /// Listen there. Any but a loopback address needs --allow-unauthenticated [default: 127.0.0.1 and ::1]
    #[arg(long, value_name = "IP")]
    pub address: Option<IpAddr>,
    /// The name by which clients are told to reach the server
    #[arg(long, value_name = "HOST")]
    pub advertised_host: Option<String>,
    /// Let whoever can connect, as any user, read, change and delete every table
    #[arg(long)]
    pub allow_unauthenticated: bool,
    /// A setting, above those of hbase-site.xml
    #[arg(short = 'D', value_name = "KEY=VALUE")]
    pub settings: Vec<String>,
    /// Whether a configured cluster is served through Thrift. If not, its address is bound to this home.
    #[arg(skip)]
    pub may_be_gateway: bool,
}

impl Arguments {
    /// Only these have the ports that are to be picked, since ZooKeeper's setting also says where a cluster is.
    pub fn options(&self, conf: &Configuration, home: &Home) -> Result<Options> {
        let mut conf = conf.clone();
        for service in Service::ALL.into_iter().filter(|_| self.pick_ports) {
            if conf.get_int(service.port_key(), 0)? != -1 {
                conf.set(service.port_key(), 0);
            }
        }
        self.apply(&mut conf)?;
        Ok(Options::configured(&conf, home.clone())?)
    }

    pub fn apply(&self, conf: &mut Configuration) -> Result<()> {
        for setting in &self.settings {
            let malformed = || Error::new(format!("-D takes KEY=VALUE, and `{setting}` has no ="));
            let (key, value) = setting.split_once('=').ok_or_else(malformed)?;
            conf.set(key, value);
        }
        let native = [self.zookeeper_port, self.master_port, self.regionserver_port].map(|port| port.map(i32::from));
        let ports = native.into_iter().chain([self.thrift_port, self.status_port]);
        let ports = Service::ALL.iter().zip(ports).map(|(of, port)| (of.port_key(), port.map(|port| port.to_string())));
        for (key, value) in ports.chain([
            (Options::ADDRESS, self.address.map(|address| address.to_string())),
            (Options::ADVERTISED_HOST, self.advertised_host.clone()),
            (Options::UNAUTHENTICATED, self.allow_unauthenticated.then(|| "true".into())),
        ]) {
            value.into_iter().for_each(|value| conf.set_literal(key, value));
        }
        Ok(())
    }
}
