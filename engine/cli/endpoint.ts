/** In a file that only this user can read. The token matters on Windows, where a pipe has no file mode. */
export interface Endpoint {
  socket: string;
  token: string;
}
