"""One function a route. `routes` has checked the role."""
