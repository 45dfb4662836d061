//! The server, through its sockets.

mod connections;
mod remote;
mod rpc;
mod served;
mod status;
