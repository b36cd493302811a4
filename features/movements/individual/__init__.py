"""Species whose animals are traced one by one."""
