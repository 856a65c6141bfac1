// Lets a worktree's copy of an app start beside the user's own, whose port may be written in its code.
'use strict';
const { Server } = require('node:net');

exports.yieldTakenPorts = () => {
  const servers = /** @type {{ emit(name: string, ...rest: unknown[]): boolean }} */ (Server.prototype);
  const { emit } = servers;
  /** @this {import('node:net').Server} */
  servers.emit = function (name, ...rest) {
    const error = /** @type {{ code?: string, port?: number, address?: string } | undefined} */ (rest[0]);
    if (name !== 'error' || error?.code !== 'EADDRINUSE' || !(Number(error.port) > 0)) {
      return emit.call(this, name, ...rest);
    }
    console.error(`annotask: port ${error.port} is taken, so this copy has another`);
    this.listen(0, error.address);
    return true;
  };
};
