"""The data that comes from a desktop: frames, windows, accessibility trees and input events."""
