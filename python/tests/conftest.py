"""Makes Ctrl+C raise KeyboardInterrupt in every test, however the tests were started.

A shell starts a background job with SIGINT ignored, and Python then installs no handler for it. A
parent process may also pass the signal on blocked.
"""

import signal

signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "pthread_sigmask"):
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
