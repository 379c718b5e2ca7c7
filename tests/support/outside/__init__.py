"""What lies outside Anno: a database server, a proxy, a bad wifi, and finding their programs."""
