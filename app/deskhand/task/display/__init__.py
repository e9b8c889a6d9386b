"""What a desktop shows and hears: frames, windows, accessibility trees and input events."""
