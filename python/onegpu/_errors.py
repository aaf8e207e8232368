"""What the package raises. The library's errors come with its own message."""


class Error(Exception):
    """The base of the others, and a driver's failure that is of no better kind."""


class InvalidArgument(Error, ValueError):
    """The call is wrong on every device."""


class Unsupported(Error):
    """A valid problem that cannot be run. A function raises it to decline a case."""


class NoDevice(Error):
    """There is no Vulkan loader, driver or usable device."""


class OutOfMemory(Error, MemoryError):
    """Of the device, or of the host."""


class DeviceLost(Error):
    """The next call opens the device again."""
