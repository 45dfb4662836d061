//! The server, through its sockets.

mod remote;
mod connections;
mod served;
mod status;
mod rpc;
