"""A real Ray cluster of two nodes that touches nothing but loopback. It prints its address, and ends with its stdin."""

import os
import sys

# The first switch makes Ray take 127.0.0.1 as its address; otherwise it opens a socket towards a public DNS host.
ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0", "RAY_AUTH_MODE": "disabled"}

if __name__ == "__main__":
    os.environ.update(ENVIRONMENT)
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    # Ray's API server asks the clouds' metadata addresses who hosts it, even with the dashboard and statistics off.
    assert callable(Node.start_api_server)
    Node.start_api_server = lambda *_, **__: None
    cluster = Cluster(enable_token_auth=False)
    node = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "num_gpus": 0, "resources": {"TPU": 0}}
    cluster.add_node(**node, temp_dir=sys.argv[1], include_dashboard=False, include_log_monitor=False, no_monitor=True)
    cluster.add_node(**node)
    print(cluster.address, flush=True)
    sys.stdin.read()
    cluster.shutdown()
