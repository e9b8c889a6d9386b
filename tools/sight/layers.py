"""The sight network: a small U-Net of plain convolutions, which processors run fastest."""

import torch
from torch import nn
from torch.nn import functional

from deskhand.screen.pixels.channels import CHANNELS, ROLE_CHANNELS

FAINT_STEP = 10  # levels


def block(inputs: int, outputs: int, stride: int = 1, dilation: int = 1, size: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, dilation * ((size - 1) // 2), dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def with_edges(pictures: torch.Tensor) -> torch.Tensor:
    """Add the steps in brightness across and down, compressed so that a field's pale border counts like a black one."""
    green = pictures[:, 1:2] / FAINT_STEP
    across = functional.pad(green[..., 1:] - green[..., :-1], (1, 0))
    down = functional.pad(green[..., 1:, :] - green[..., :-1, :], (0, 0, 1, 0))
    return torch.cat([(pictures - 128) / 128, functional.softsign(across), functional.softsign(down)], 1)


class Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.inner = block(width, width, dilation=dilation)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return features + self.inner(features)


class Network(nn.Module):
    """Takes pictures with levels from 0 to 255 in blue, green and red, and gives logits."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(block(5, 32, 4, size=6), block(32, 32)),
                nn.Sequential(block(32, 48, 2), Residual(48)),
                nn.Sequential(block(48, 80, 2), Residual(80), Residual(80, 2)),
                nn.Sequential(block(80, 112, 2), Residual(112), Residual(112, 2), Residual(112, 3)),
            ]
        )
        self.narrow = nn.ModuleList(block(wide, slim, size=1) for wide, slim in ((112, 80), (80, 48), (48, 32)))
        self.up = nn.ModuleList(block(width, width) for width in (80, 48, 32))
        self.head = nn.Conv2d(32, CHANNELS, 1)
        nn.init.constant_(self.head.bias, -2)
        nn.init.constant_(self.head.bias[:1], 1)

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        features, levels = with_edges(pictures), []
        features = (
            features if torch.onnx.is_in_onnx_export() else features.contiguous(memory_format=torch.channels_last)
        )
        for stage in self.down:
            levels.append(features := stage(features))
        for narrow, stage, finer in zip(self.narrow, self.up, levels[-2::-1], strict=True):
            features = stage(finer + functional.interpolate(narrow(features), scale_factor=2))
        return self.head(features)


class Shipped(nn.Module):
    """As Deskhand calls it: one picture of bytes in, and shares from 0 to 1 out, with the channels first."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, picture: torch.Tensor) -> torch.Tensor:
        logits = self.network(picture.permute(2, 0, 1)[None].float())[0]
        return torch.cat([logits[ROLE_CHANNELS].softmax(0), logits[ROLE_CHANNELS.stop :].sigmoid()])
